import { clsx as cx } from "clsx";
import { type ReactNode, useEffect, useReducer } from "react";
import { type Picture, thumbnails, wantThumbnail } from "./thumbnails";

export type { Picture };

interface PictogramProps {
  picture?: Picture;
  size: number;
  className?: string;
  /** Drawn where there is no icon, or it was refused. */
  fallback?: ReactNode;
}

/** A server's icon in a square of a fixed size. It is decoration: the name beside it says what it is. */
export function Pictogram({ picture, size, className, fallback }: PictogramProps) {
  const [, redraw] = useReducer(() => ({}), {});
  const { src, theme } = picture ?? {};
  const thumbnail = src ? thumbnails.get(src) : null;
  useEffect(() => {
    if (src && theme && thumbnail === undefined) return wantThumbnail({ src, theme }, redraw);
  }, [src, theme, thumbnail]);
  if (thumbnail === null) return fallback;
  const style = { width: size, height: size };
  if (!thumbnail) return <span style={style} className={cx("shrink-0", className)} />;
  return (
    <img
      src={thumbnail.url}
      alt=""
      draggable={false}
      style={style}
      className={cx("shrink-0 rounded-[3px]", thumbnail.inverted && "hue-rotate-180 invert-85", className)}
    />
  );
}
