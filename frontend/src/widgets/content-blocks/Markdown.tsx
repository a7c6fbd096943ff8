import ReactMarkdown, { type Components } from "react-markdown";
import remarkGfm from "remark-gfm";
import { visibleText } from "@/ui";
import "./markdown.css";
import { WebLink } from "./WebLink";

interface TreeNode {
  value?: string;
  children?: TreeNode[];
}

/** After parsing, since an entity such as &#x202E; hides nothing until then. */
function markHidden(node: TreeNode) {
  if (node.value) node.value = visibleText(node.value);
  node.children?.forEach(markHidden);
}

const plugins = [remarkGfm, () => markHidden];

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
        Image: {visibleText(alt || src)}
      </WebLink>
    ),
  };
  return (
    <div className="markdown">
      <ReactMarkdown remarkPlugins={plugins} components={components}>
        {text}
      </ReactMarkdown>
    </div>
  );
}
