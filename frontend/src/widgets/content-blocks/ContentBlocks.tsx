import type { Block } from "@/api";
import { MeasuredRows, useRows } from "@/ui";
import { BlockView, type BlockViewProps } from "./BlockView";

interface ContentBlocksProps extends Omit<BlockViewProps, "block" | "fills"> {
  blocks: Block[];
}

const MOST_IN_FLOW = 24;

/** Content in the order sent. A few blocks flow in their parent; many get a virtual list that fills it. */
export function ContentBlocks({ blocks, ...rest }: ContentBlocksProps) {
  if (blocks.length > MOST_IN_FLOW) return <ManyBlocks blocks={blocks} {...rest} />;
  return (
    <div className="divide-y">
      {blocks.map((block, position) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a block has no identity but its position.
        <BlockView key={position} block={block} {...rest} />
      ))}
    </div>
  );
}

function ManyBlocks({ blocks, ...rest }: ContentBlocksProps) {
  const [list, scroller] = useRows(blocks.length, 65, { overscan: 4 });
  return (
    <div
      ref={scroller}
      role="feed"
      aria-label="Content blocks"
      // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard has to reach what scrolls.
      tabIndex={0}
      className="h-full max-h-screen overflow-auto"
    >
      <MeasuredRows list={list} rows={blocks} rowClassName="border-b">
        {(block) => <BlockView block={block} {...rest} />}
      </MeasuredRows>
    </div>
  );
}
