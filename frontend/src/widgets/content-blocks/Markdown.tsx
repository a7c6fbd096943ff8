import ReactMarkdown, { type Components } from "react-markdown";
import remarkGfm from "remark-gfm";
import "./markdown.css";
import { WebLink } from "./WebLink";

/** Raw HTML stays text, and an image becomes a link to it, so rendering requests nothing. */
export default function Markdown({ text, onOpenLink }: { text: string; onOpenLink: (url: string) => void }) {
  const components: Components = {
    a: ({ href = "", children }) => (
      <WebLink url={href} onOpen={onOpenLink}>
        {children}
      </WebLink>
    ),
    img: ({ src = "", alt }) => (
      <WebLink url={src} onOpen={onOpenLink}>
        Image: {alt || src}
      </WebLink>
    ),
  };
  return (
    <div className="markdown">
      <ReactMarkdown remarkPlugins={[remarkGfm]} components={components}>
        {text}
      </ReactMarkdown>
    </div>
  );
}
