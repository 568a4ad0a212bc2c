// Notifications from the tracker to the hub. They use a DevTools binding, so they arrive in order with the page's
// requests and console messages, even if the page is too busy to answer a command.
import { withoutPrototype, stringify } from './builtins';

type Binding = (payload: string) => void;

/** DevTools defines the binding as a global each time it attaches. It is removed, so that the page cannot find it. */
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

  notify(notice: 'print' | 'password', value = ''): void {
    this.binding?.(stringify(withoutPrototype({ channel: this.channel, notice, value })));
  }
}
