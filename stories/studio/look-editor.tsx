import { formatHex, formatHex8, parse } from "culori";
import { type ReactElement, useState } from "react";
import { coloursOf, type Design, MOST_RADIUS, parseFont, PLAIN, PRESETS } from "./design.js";
import { type Contrast, contrastsOf, type Palette, SCHEMES, TOKENS } from "./palette.js";

export interface EditorProps {
  design: Design;
  onChange: (changes: Partial<Design>) => void;
}

const FONTS = ["Inter, sans-serif", "Georgia, serif", "ui-monospace, monospace", "system-ui, sans-serif"];

export function LookEditor({ design, onChange }: EditorProps): ReactElement {
  const palettes = SCHEMES.map((scheme) => coloursOf(design, scheme));
  const contrasts = palettes.map(contrastsOf);
  const failing = contrasts.flat().filter(({ ratio, least }) => ratio < least).length;
  return (
    <>
      <div className="presets" role="group" aria-label="Presets">
        {Object.entries({ ...PRESETS, Plain: PLAIN }).map(([name, look]) => (
          <button
            key={name}
            style={{ background: look.brand, borderRadius: look.radius, fontFamily: look.font }}
            onClick={() => onChange({ ...look, words: design.words })}
          >
            {name}
          </button>
        ))}
      </div>
      <div className="settings">
        <span>Brand colour</span>
        <ColourField
          name="Brand colour"
          value={design.brand}
          onChange={(brand) => onChange({ brand: brand.slice(0, 7), light: {}, dark: {} })}
        />
        <label htmlFor="studio-radius">Radius</label>
        <span className="inputs">
          <input
            id="studio-radius"
            type="range"
            max={MOST_RADIUS}
            value={design.radius}
            onChange={({ target }) => onChange({ radius: target.valueAsNumber })}
          />
          <output>{design.radius} px</output>
        </span>
        <label htmlFor="studio-font">Font</label>
        <input
          id="studio-font"
          list="studio-fonts"
          value={design.font}
          aria-invalid={!parseFont(design.font)}
          onChange={({ target }) => onChange({ font: target.value })}
        />
        <datalist id="studio-fonts">
          {FONTS.map((font) => (
            <option key={font} value={font} />
          ))}
        </datalist>
      </div>
      <p className="hint">A new brand colour makes a new palette. A font shows if this computer has it.</p>
      <p role="status" className={failing ? "error" : "hint"}>
        {failing
          ? `Pairs that are too faint to read: ${failing}. See Contrast, below.`
          : "Every pair has enough contrast (WCAG AA)."}
      </p>
      <table>
        <Head title="Token" />
        <tbody>
          {TOKENS.map((token) => (
            <tr key={token}>
              <th scope="row">{token}</th>
              {SCHEMES.map((scheme, index) => (
                <td key={scheme}>
                  <ColourField
                    name={`${token}, ${scheme}`}
                    value={palettes[index]![token]}
                    onChange={(hex) => onChange({ [scheme]: { ...design[scheme], [token]: hex } })}
                  />
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      <table>
        <Head title="Contrast" />
        <tbody>
          {contrasts[0]!.map(({ front, back }, row) => (
            <tr key={front + back}>
              <th scope="row">{`${front} on ${back}`}</th>
              {SCHEMES.map((scheme, index) => (
                <ContrastCell key={scheme} palette={palettes[index]!} {...contrasts[index]![row]!} />
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </>
  );
}

function Head({ title }: { title: string }): ReactElement {
  return (
    <thead>
      <tr>
        <th scope="col">{title}</th>
        <th scope="col">Light</th>
        <th scope="col">Dark</th>
      </tr>
    </thead>
  );
}

function ContrastCell({ palette, front, back, ratio, least }: Contrast & { palette: Palette }): ReactElement {
  const fails = ratio < least;
  return (
    <td className={fails ? "error" : undefined}>
      <span className="swatch" style={{ background: palette[back], color: palette[front] }} />
      {ratio.toFixed(1)}
      {fails && ` needs ${least}`}
    </td>
  );
}

interface ColourFieldProps {
  name: string;
  value: string;
  onChange: (hex: string) => void;
}

/** A picker, and a field that takes any CSS colour, or hex as design tools copy it, with no "#". */
function ColourField({ name, value, onChange }: ColourFieldProps): ReactElement {
  const [draft, setDraft] = useState<string>();
  const read = (text: string): ReturnType<typeof parse> => parse(text.trim().toLowerCase());
  const type = (text: string): void => {
    setDraft(text);
    const colour = read(text);
    if (colour) onChange((colour.alpha ?? 1) < 1 ? formatHex8(colour) : formatHex(colour));
  };
  return (
    <span className="inputs">
      <input
        type="color"
        aria-label={`Pick ${name}`}
        value={value.slice(0, 7)}
        onChange={({ target }) => onChange(target.value + value.slice(7))}
      />
      <input
        aria-label={name}
        aria-invalid={draft !== undefined && !read(draft)}
        spellCheck={false}
        value={draft ?? value}
        onChange={({ target }) => type(target.value)}
        onBlur={() => setDraft(undefined)}
      />
    </span>
  );
}
