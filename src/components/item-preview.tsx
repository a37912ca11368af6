import { type ReactElement, type ReactNode, useState } from "react";

/** A picture that is missing or broken leaves a plain tile of the same size. The name beside it says what it shows. */
export function ItemImage({ src }: { src: string | undefined }): ReactElement {
  const [broken, setBroken] = useState<string>();
  return (
    <span data-refund-part="media">
      {src && src !== broken && (
        <img
          data-refund-part="image"
          src={src}
          alt=""
          loading="lazy"
          referrerPolicy="no-referrer"
          onError={() => setBroken(src)}
        />
      )}
    </span>
  );
}

interface ItemPreviewProps {
  name: string;
  image: string | undefined;
  children?: ReactNode;
}

export function ItemPreview({ name, image, children }: ItemPreviewProps): ReactElement {
  return (
    <div data-refund-part="item">
      <ItemImage src={image} />
      <div data-refund-part="about">
        <bdi data-refund-part="name">{name}</bdi>
        {children}
      </div>
    </div>
  );
}
