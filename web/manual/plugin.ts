// Publishes the Markdown of `docs/`, and all that it links to, beside the page.

import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";

import type { Plugin } from "vite";

import { address, escape, published, render, type Rendered } from "./render.ts";

const CONTENTS = "docs/README.md";
const STYLES = ["theme.css", "manual.css"];

/** The pages that the contents page links to, under its own headings. */
function sidebar(source: string, contents: Rendered): string {
  const pages = contents.pages.filter(
    (page, index, all) => all.findIndex((other) => other.source === page.source) === index,
  );
  const item = (page: (typeof pages)[number]): string =>
    `<li><a href="${escape(address(source, published(page.source)))}"${page.source === source ? ' aria-current="page"' : ""}>${escape(page.text)}</a></li>`;
  const sections = [...new Set(pages.map((page) => page.section))];
  return sections
    .map(
      (section) =>
        `<h2>${escape(section)}</h2><ul>${pages
          .filter((page) => page.section === section)
          .map(item)
          .join("")}</ul>`,
    )
    .join("");
}

function wholePage(source: string, { title, html }: Rendered, contents: Rendered): string {
  const to = (target: string): string => escape(address(source, target));
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escape(title)} · boardsat</title>
<link rel="icon" href="${to("icon.svg")}">
<link rel="stylesheet" href="${to("manual/manual.css")}">
</head>
<body>
<header class="masthead">
<a class="brand" href="${to("index.html")}"><img src="${to("icon.svg")}" alt="">boardsat</a>
<a href="${to(published(CONTENTS))}">Manual</a>
<a href="${to("index.html")}">Ask</a>
</header>
<div class="book">
<main>${html}</main>
<nav class="contents" aria-label="Contents">${sidebar(source, contents)}</nav>
</div>
</body>
</html>
`;
}

/** Each file of the manual, by its path in the site. */
function manualFiles(repository: string): Map<string, string | Uint8Array> {
  const read = (source: string): string => readFileSync(join(repository, source), "utf8");
  const inDocs = readdirSync(join(repository, "docs"), { recursive: true, encoding: "utf8" }).map(
    (name) => `docs/${name}`,
  );
  const sources = new Set(inDocs.filter((source) => /\.(md|svg|png)$/.test(source)));
  const contents = render(CONTENTS, read(CONTENTS), repository);
  const files = new Map<string, string | Uint8Array>(
    STYLES.map((name) => [`manual/${name}`, read(`web/src/styles/${name}`)]),
  );
  // The set grows as links are met, and the loop reaches what is added.
  for (const source of sources) {
    const path = join(repository, source);
    if (statSync(path).isDirectory()) {
      files.set(published(source), `The folder ${source} of the source holds:\n\n${readdirSync(path).join("\n")}\n`);
    } else if (source.endsWith(".md")) {
      const page = render(source, read(source), repository);
      page.targets.forEach((target) => sources.add(target));
      files.set(published(source), wholePage(source, page, contents));
    } else files.set(published(source), readFileSync(path));
  }
  return files;
}

export function manual(repository: string): Plugin {
  return {
    name: "boardsat-manual",
    generateBundle(): void {
      for (const [fileName, source] of manualFiles(repository)) this.emitFile({ type: "asset", fileName, source });
    },
  };
}
