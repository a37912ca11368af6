import { type ReactElement, useState } from "react";
import type { Design } from "./design.js";
import { copyModuleOf, cssOf, designTokensOf } from "./exports.js";

export function TakeAway({ design, link }: { design: Design; link: string }): ReactElement {
  return (
    <>
      <Export name="Link" hint="Reopens this design, colours and words." text={link} />
      <Export name="CSS" hint="Add it to the site’s styles." text={cssOf(design)} file="refund-theme.css" />
      <Export
        name="Words"
        hint="Holds the sentences that you changed."
        text={copyModuleOf(design)}
        file="refund-copy.js"
      />
      <Export
        name="Design tokens"
        hint="In the W3C format, for Figma’s plug-ins."
        text={designTokensOf(design)}
        file="refund.tokens.json"
      />
    </>
  );
}

function Export({ name, hint, text, file }: { name: string; hint: string; text: string; file?: string }): ReactElement {
  const [copied, setCopied] = useState<string>();
  return (
    <div className="export" role="group" aria-label={name}>
      <strong>{name}</strong>
      {file && (
        <a download={file} href={`data:text/plain;charset=utf-8,${encodeURIComponent(text)}`}>
          Download
        </a>
      )}
      {/* A Storybook served over plain http has no clipboard, and the text below can still be selected. */}
      {isSecureContext && (
        <button onClick={() => void navigator.clipboard.writeText(text).then(() => setCopied(text))}>
          {copied === text ? "Copied" : "Copy"}
        </button>
      )}
      <p className="hint">{hint}</p>
      <textarea
        readOnly
        aria-label={name}
        wrap="off"
        rows={file ? 6 : 1}
        value={text}
        onFocus={({ target }) => target.select()}
      />
    </div>
  );
}
