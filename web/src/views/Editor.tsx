// A CodeMirror editor for one file.

import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { toml } from "@codemirror/legacy-modes/mode/toml";
import { lintGutter, setDiagnostics, type Diagnostic } from "@codemirror/lint";
import { Annotation, type Text } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

import type { Fault } from "../engine/json";

interface Props {
  label: string;
  text: string;
  isToml?: boolean;
  fault?: Fault | undefined;
  onText: (text: string) => void;
}

/** Marks a change that the page made, and the user did not. */
const fromPage = Annotation.define<boolean>();

function diagnosticsOf(fault: Fault | undefined, text: Text): Diagnostic[] {
  if (fault?.location?.line === undefined) return [];
  const line = text.line(Math.min(Math.max(fault.location.line, 1), text.lines));
  const column = Number(/line \d+, column (\d+)/.exec(fault.message)?.[1] ?? 1);
  return [
    {
      from: column <= line.length ? line.from + column - 1 : line.from,
      to: line.to,
      severity: "error",
      message: fault.message,
    },
  ];
}

export function Editor({ label, text, isToml = false, fault, onText }: Props): JSX.Element {
  const parent = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView | null>(null);
  const tell = useRef(onText);
  tell.current = onText;

  useLayoutEffect(() => {
    const extensions = [
      lineNumbers(),
      history(),
      bracketMatching(),
      // Ctrl+Enter is left for the page, where it asks.
      keymap.of([...defaultKeymap.filter((binding) => binding.key !== "Mod-Enter"), ...historyKeymap]),
      isToml
        ? [StreamLanguage.define(toml), syntaxHighlighting(classHighlighter), lintGutter(), EditorView.lineWrapping]
        : [],
      EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
      EditorView.updateListener.of((update) => {
        if (update.docChanged && !update.transactions.some((change) => change.annotation(fromPage)))
          tell.current(update.state.doc.toString());
      }),
    ];
    const editor = new EditorView({ extensions });
    parent.current?.append(editor.dom);
    view.current = editor;
    return () => {
      editor.destroy();
    };
  }, [label, isToml]);

  useLayoutEffect(() => {
    const editor = view.current;
    if (!editor || editor.state.doc.eq(editor.state.toText(text))) return;
    editor.dispatch({
      changes: { from: 0, to: editor.state.doc.length, insert: text },
      annotations: fromPage.of(true),
    });
  }, [text, label, isToml]);

  useLayoutEffect(() => {
    view.current?.dispatch(setDiagnostics(view.current.state, diagnosticsOf(fault, view.current.state.doc)));
  }, [fault]);

  return <div class="editor" ref={parent} />;
}
