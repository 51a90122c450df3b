// A command as a list of words, and edits to its flags. The program alone judges what they mean.

import { join, split } from "shlex";

export type Words = readonly string[];

/** The words of a command, less any prompt and the program's name. It throws on an unclosed quote. */
export function wordsOf(command: string): Words {
  return split(command.replace(/^\s*(\$\s+)?(boardsat(\s+|$))?/, ""));
}

export function commandOf(words: Words): string {
  return join(words);
}

export function has(words: Words, ...flags: string[]): boolean {
  return words.some((word) => flags.some((flag) => word === flag || word.startsWith(`${flag}=`)));
}

/** The value of each use of a flag. */
export function valuesOf(words: Words, flag: string): string[] {
  return words.flatMap((word, index) => {
    if (word.startsWith(`${flag}=`)) return [word.slice(flag.length + 1)];
    return word === flag ? words.slice(index + 1, index + 2) : [];
  });
}

export function valueOf(words: Words, flag: string): string | undefined {
  return valuesOf(words, flag)[0];
}

/** Turns on or off a flag that takes no value. */
export function withSwitch(words: Words, flag: string, isOn: boolean): Words {
  return [...without(words, flag), ...(isOn ? [flag] : [])];
}

/** Drops flags that take no value. */
export function without(words: Words, ...flags: string[]): Words {
  return words.filter((word) => !flags.includes(word));
}

/** Uses a flag once for each of `values`, in place of its present uses. An empty value is left out. */
export function withValues(words: Words, flag: string, ...values: string[]): Words {
  const rest = words.filter((word, index) => !has([word], flag) && words[index - 1] !== flag);
  return [...rest, ...values.filter((value) => value !== "").flatMap((value) => [flag, value])];
}

export function withWord(words: Words, index: number, word: string): Words {
  return words.map((old, place) => (place === index ? word : old));
}
