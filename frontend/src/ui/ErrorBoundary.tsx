import { TriangleAlert } from "lucide-react";
import { Component, type ReactNode } from "react";
import { Button } from "./Button";
import { EmptyState } from "./EmptyState";
import { errorMessage } from "./Toast";

interface Props {
  /** What the user calls this part of the window, such as "history". */
  pane: string;
  /** The pane is drawn afresh when this changes. */
  resetKey?: unknown;
  /** Runs before the pane is drawn afresh. */
  onReset?: () => void;
  children: ReactNode;
}

interface State {
  crash?: string;
}

/** Keeps a crash inside one pane. */
export class ErrorBoundary extends Component<Props, State> {
  state: State = {};

  static getDerivedStateFromError(error: unknown): State {
    return { crash: errorMessage(error) };
  }

  componentDidUpdate(previous: Props, before: State) {
    if (before.crash !== undefined && previous.resetKey !== this.props.resetKey) this.reset();
  }

  reset = () => {
    this.props.onReset?.();
    this.setState({ crash: undefined });
  };

  render() {
    if (this.state.crash === undefined) return this.props.children;
    return (
      <div role="alert" className="h-full min-h-0 flex-1 overflow-auto">
        <EmptyState icon={TriangleAlert} action={<Button onClick={this.reset}>Reload pane</Button>}>
          Patchbay could not draw the {this.props.pane}: {this.state.crash}
        </EmptyState>
      </div>
    );
  }
}
