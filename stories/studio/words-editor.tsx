import { type ReactElement, useState } from "react";
import type { RefundWords } from "refundkit/core";
import { LANGUAGES, LOCALES } from "../support/locales.js";
import { checkSentence } from "./design.js";
import type { EditorProps } from "./look-editor.js";

export type WordKey = keyof RefundWords;

interface WordsEditorProps extends EditorProps {
  locale: string;
  onLocaleChange: (locale: string) => void;
  onSelect: (key: WordKey) => void;
  /** The selected sentence, if none of the samples has it. */
  unseen?: WordKey;
}

export function WordsEditor({
  design,
  onChange,
  locale,
  onLocaleChange,
  onSelect,
  unseen,
}: WordsEditorProps): ReactElement {
  const [search, setSearch] = useState("");
  const { words: originals, dir } = LOCALES[locale]!;
  const changes = design.words[locale] ?? {};
  const edit = (key: WordKey, text: string): void => {
    const { [key]: _old, ...others } = changes;
    onChange({ words: { ...design.words, [locale]: text === originals[key] ? others : { ...changes, [key]: text } } });
  };
  const keys = (Object.keys(originals) as WordKey[]).filter((key) =>
    [key, originals[key], changes[key], LOCALES.en!.words[key]]
      .join()
      .toLowerCase()
      .includes(search.trim().toLowerCase()),
  );
  return (
    <>
      <div className="settings">
        <label htmlFor="studio-language">Language</label>
        <select id="studio-language" value={locale} onChange={({ target }) => onLocaleChange(target.value)}>
          {LANGUAGES.map(({ value, title }) => (
            <option key={value} value={value}>
              {title}
            </option>
          ))}
        </select>
        <label htmlFor="studio-search">Find</label>
        <input id="studio-search" type="search" value={search} onChange={({ target }) => setSearch(target.value)} />
      </div>
      <p className="hint">
        Keep what stands in {"{braces}"}: the kit fills it in. The vocabulary check knows English only.
      </p>
      {!keys.length && <p className="hint">No sentence has those words.</p>}
      {keys.map((key) => {
        const draft = changes[key];
        const { errors = [], advice = [] } = draft?.trim() ? checkSentence(key, draft) : {};
        return (
          <div key={key} className="sentence">
            <label htmlFor={`studio-${key}`}>{key}</label>
            {draft !== undefined && <button onClick={() => edit(key, originals[key])}>Undo</button>}
            <textarea
              id={`studio-${key}`}
              lang={locale}
              dir={dir}
              rows={1}
              placeholder={originals[key]}
              value={draft ?? originals[key]}
              aria-invalid={errors.length > 0}
              aria-describedby={`studio-${key}-check`}
              onFocus={() => onSelect(key)}
              onChange={({ target }) => edit(key, target.value)}
            />
            <div id={`studio-${key}-check`} aria-live="polite">
              {errors.length > 0 && <p className="error">{errors.join(" ")} Until then the kit keeps its own words.</p>}
              {advice.length > 0 && <p className="advice">{advice.join(" ")}</p>}
              {key === unseen && <p className="hint">No sample here has this sentence. Try it in the prototypes.</p>}
            </div>
          </div>
        );
      })}
    </>
  );
}
