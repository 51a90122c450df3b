// One page of Markdown as HTML, with a link to the page beside each example that it can run.

import { posix } from "node:path";

import { slug } from "github-slugger";
import MarkdownIt from "markdown-it";
import anchor from "markdown-it-anchor";

import { hashOf } from "../src/question/request.ts";
import { requestFor } from "./examples.ts";

export interface Rendered {
  title: string;
  html: string;
  /** The files that it links to or shows, by their paths in the repository. */
  targets: string[];
  /** Its links to other pages, each with the heading above it. */
  pages: { section: string; text: string; source: string }[];
}

export const escape: (text: string) => string = new MarkdownIt().utils.escapeHtml;

/** Where a file of the repository is published, from the top of the site. Source files are served as text. */
export function published(source: string): string {
  if (source === "docs/README.md") return "manual/index.html";
  const path = source.startsWith("docs/") ? `manual/${source.slice("docs/".length)}` : `manual/repository/${source}`;
  return path.endsWith(".md") ? path.replace(/\.md$/, ".html") : /\.(svg|png)$/.test(path) ? path : `${path}.txt`;
}

/** The address of `target` as seen from the published `source`. */
export function address(source: string, target: string): string {
  return posix.relative(posix.dirname(published(source)), target);
}

function example(block: string, link: (command: string) => string | undefined): string {
  const steps = `\n${block.trimEnd()}`
    .split("\n$ ")
    .slice(1)
    .map((step) => {
      const [command = "", ...output] = step.split(/(?<!\\)\n/);
      const href = link(command);
      const opener =
        href === undefined
          ? ""
          : `<a href="${escape(href)}" aria-label="Open in the page: ${escape(command)}">Open</a>`;
      const printed = output.length > 0 ? `<pre tabindex="0">${escape(output.join("\n"))}</pre>` : "";
      return `<div class="typed"><code>${escape(command)}</code>${opener}</div>${printed}`;
    });
  return `<div class="example">${steps.join("")}</div>`;
}

export function render(source: string, text: string, repository: string): Rendered {
  const markdown = new MarkdownIt({ html: true }).use(anchor, { slugify: slug, tabIndex: false });
  const tokens = markdown.parse(text, {});
  const found: Rendered = { title: "", html: "", targets: [], pages: [] };

  let section = "";
  for (const [index, token] of tokens.entries()) {
    if (tokens[index - 1]?.type === "heading_open") {
      section = token.content.replaceAll("`", "");
      found.title ||= section;
    }
    for (const [place, child] of (token.children ?? []).entries()) {
      const attribute = child.type === "image" ? "src" : "href";
      const [, path, fragment = ""] = /^([^#:]+)(#.*)?$/.exec(String(child.attrGet(attribute) ?? "")) ?? [];
      if (path === undefined) continue;
      const target = posix.join(posix.dirname(source), path).replace(/\/$/, "");
      found.targets.push(target);
      if (target.endsWith(".md"))
        found.pages.push({ section, text: token.children?.[place + 1]?.content ?? target, source: target });
      child.attrSet(attribute, address(source, published(target)) + fragment);
    }
  }

  const files = new Map<string, string>();
  const link = (command: string): string | undefined => {
    const request = requestFor(command, files, repository);
    return request && address(source, "index.html") + hashOf(request);
  };
  const { rules } = markdown.renderer;
  rules.fence = (all, index): string => {
    const { content = "", info = "" } = all[index] ?? {};
    const name = /^<!-- file: (.*) -->/.exec(all[index - 1]?.content ?? "")?.[1];
    if (name === undefined && info === "console") return example(content, link);
    if (name !== undefined) files.set(name, content);
    return `${name === undefined ? "" : `<p class="file-name">${escape(name)}</p>`}<pre tabindex="0"><code>${escape(content)}</code></pre>`;
  };
  rules.table_open = (): string => '<div class="table" tabindex="0"><table>';
  rules.table_close = (): string => "</table></div>";
  return { ...found, html: markdown.renderer.render(tokens, markdown.options, {}) };
}
