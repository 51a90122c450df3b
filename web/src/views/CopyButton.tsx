import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";

const MILLISECONDS_SHOWN = 2500;

/** Copies `text()`. If that throws, the button shows the error's message for a moment. */
export function CopyButton({ label, text }: { label: string; text: () => string }): JSX.Element {
  const [note, setNote] = useState<string>();
  useEffect(() => {
    const timer = window.setTimeout(setNote, MILLISECONDS_SHOWN, undefined);
    return () => {
      window.clearTimeout(timer);
    };
  }, [note]);
  const copy = async (): Promise<void> => {
    try {
      await navigator.clipboard.writeText(text());
      setNote("Copied");
    } catch (error) {
      setNote(error instanceof RangeError ? error.message : "The browser refused to copy");
    }
  };
  return (
    <button type="button" aria-live="polite" onClick={() => void copy()}>
      {note ?? label}
    </button>
  );
}
