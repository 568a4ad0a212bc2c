// What the tracker tells the hub unasked. It goes by a DevTools binding, so it arrives in order with the page's
// requests and console messages, even if the page is too busy to answer a question.
import { bare, stringify } from './builtins';

type Binding = (payload: string) => void;

/** DevTools defines the binding as a global, at each attachment. The page must not find it there. */
export function takeBinding(channel: string): Binding | undefined {
  const name = `tabwright${channel.slice(0, 8)}`;
  const binding = Reflect.get(window, name) as Binding | undefined;
  Reflect.deleteProperty(window, name);
  return binding;
}

export class Hub {
  constructor(
    private readonly channel: string,
    public binding: Binding | undefined,
  ) {}

  tell(notice: 'print' | 'password', value = ''): void {
    this.binding?.(stringify(bare({ channel: this.channel, notice, value })));
  }
}
