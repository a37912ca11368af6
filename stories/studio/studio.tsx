import "./studio.css";
import { type ReactElement, useDeferredValue, useEffect, useRef, useState } from "react";
import { ENGLISH } from "../support/note.js";
import { LOCALES } from "../support/locales.js";
import { EveryComponent, EveryReason, EverySample } from "../support/sheets.js";
import { copyOf, decodeDesign, type Design, encodeDesign, PLAIN } from "./design.js";
import { Designed } from "./designed.js";
import { linkOf } from "./exports.js";
import { LookEditor } from "./look-editor.js";
import { TakeAway } from "./take-away.js";
import { type WordKey, WordsEditor } from "./words-editor.js";

const TABS = ["Look", "Words", "Take away"] as const;
// Each change of a global renders the story and rewrites the address.
const SAVE_AFTER = 200;

const mainStates = <EveryComponent />;
const finerStates = (
  <>
    <EverySample />
    <EveryReason />
  </>
);

interface StudioProps {
  storyId: string;
  globals: Record<string, string>;
  setGlobals: (changes: Record<string, string>) => void;
}

export function Studio({ storyId, globals, setGlobals }: StudioProps): ReactElement {
  const { locale = "en", theme } = globals;
  const [opened] = useState(() => (globals.design ? decodeDesign(globals.design) : PLAIN));
  const first = opened === "unreadable" ? PLAIN : opened;
  const [design, setDesign] = useState(first);
  const shown = useDeferredValue(design);
  const [tab, setTab] = useState<(typeof TABS)[number]>("Look");
  const [selected, setSelected] = useState<WordKey>();
  const [unseen, setUnseen] = useState<WordKey>();
  const preview = useRef<HTMLDivElement>(null);
  const saving = useRef<number>(undefined);

  const change = (changes: Partial<Design>): void => {
    const next = { ...design, ...changes };
    setDesign(next);
    clearTimeout(saving.current);
    saving.current = window.setTimeout(() => setGlobals({ design: encodeDesign(next) }), SAVE_AFTER);
  };

  useEffect(() => {
    if (!selected || tab !== "Words") return;
    const place = findSentence(preview.current!, copyOf(shown, locale).words[selected]);
    setUnseen(place ? undefined : selected);
    place?.scrollIntoView({ block: "center" });
    const mark = place?.animate({ boxShadow: ["0 0 0 3px #f5a800", "0 0 0 3px #f5a800"] }, { fill: "forwards" });
    return () => mark?.cancel();
  }, [selected, shown, locale, tab]);

  return (
    <div className="studio">
      <section className="editor" aria-label="Design" {...ENGLISH}>
        <div className="tabs">
          {TABS.map((name) => (
            <button key={name} aria-pressed={name === tab} onClick={() => setTab(name)}>
              {name}
            </button>
          ))}
          <button onClick={() => setGlobals({ theme: theme === "dark" ? "light" : "dark" })}>
            {theme === "dark" ? "See light" : "See dark"}
          </button>
        </div>
        <div key={tab} className="controls">
          {opened === "unreadable" && design === first && (
            <p className="error">The design in this link can’t be read. It may have been cut short.</p>
          )}
          {tab === "Look" && <LookEditor design={design} onChange={change} />}
          {tab === "Words" && (
            <WordsEditor
              design={design}
              onChange={change}
              locale={locale}
              onLocaleChange={(locale) => setGlobals({ locale })}
              onSelect={setSelected}
              unseen={unseen}
            />
          )}
          {tab === "Take away" && <TakeAway design={design} link={linkOf(design, storyId, globals)} />}
        </div>
      </section>
      <div ref={preview} className="preview stack" dir={LOCALES[locale]?.dir}>
        <Designed design={shown} locale={locale}>
          {mainStates}
          {tab === "Words" && finerStates}
        </Designed>
      </div>
    </div>
  );
}

/** The smallest piece of the kit that shows the sentence, whatever was filled into it. */
function findSentence(root: HTMLElement, sentence: string): HTMLElement | undefined {
  const literal = sentence.split(/\{\w+\}/).map((part) => part.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&"));
  const pattern = new RegExp(literal.join(".+"), "s");
  const places = [...root.querySelectorAll<HTMLElement>("[data-refund], [data-refund] *")];
  return places
    .filter((place) => pattern.test(place.textContent) && place.offsetWidth > 1)
    .sort((a, b) => a.textContent.length - b.textContent.length)[0];
}
