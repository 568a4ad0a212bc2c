// The built-ins that the tracker uses, saved before the page can replace them. For the same reason the tracker does
// not iterate with `for…of`, or call array methods, once it is installed.

export const { apply, defineProperty, getOwnPropertyDescriptor, getPrototypeOf, setPrototypeOf } = Reflect;
export const { max, min } = Math;
export const { isArray } = Array;
export const { stringify } = JSON;
export const NativeProxy = Proxy;

/** Turns a method into a function whose first argument is `this`. */
function unbound<Args extends unknown[], Result>(method: unknown): (self: unknown, ...args: Args) => Result {
  return (self, ...args) => apply(method as () => Result, self, args) as Result;
}

const methodOf = (owner: object, name: string): unknown => Reflect.get(owner, name);

export function getterOf<Result>(owner: object, name: string): (self: unknown) => Result {
  const getter: unknown = Reflect.get(getOwnPropertyDescriptor(owner, name) ?? {}, 'get');
  // In a page that loaded before the tracker, a script may have put a plain value in the getter's place.
  return getter ? unbound(getter) : (self) => (self as Record<string, Result>)[name] as Result;
}

export const nativePromise = getPrototypeOf((async () => {})()) as object;
export const then = unbound<[(value: unknown) => unknown, (error: unknown) => unknown], unknown>(
  methodOf(nativePromise, 'then'),
);
export const sourceOf = unbound<[], string>(methodOf(Function.prototype, 'toString'));
export const listen = unbound<[string, (event: Event) => void, capture?: boolean], void>(
  methodOf(EventTarget.prototype, 'addEventListener'),
);
export const dispatch = unbound<[Event], boolean>(methodOf(EventTarget.prototype, 'dispatchEvent'));
export const cancel = unbound<[], void>(methodOf(Event.prototype, 'preventDefault'));
export const targetOf = getterOf<EventTarget | null>(Event.prototype, 'target');
export const typeOf = getterOf<string>(Event.prototype, 'type');
export const detailOf = getterOf<unknown>(CustomEvent.prototype, 'detail');
export const NativeEvent = CustomEvent;

/** The event target through which the tracker and the page script talk. */
export const channelTarget = performance;
export const now = performance.now.bind(performance);
export const postTask = scheduler.postTask.bind(scheduler);

const eventOf = getterOf<Event | undefined>(window, 'event');
export const currentEvent = () => eventOf(window);

/** Removes the object's prototype, so that it inherits nothing that a page adds to `Object.prototype`. */
export function withoutPrototype<T extends object>(object: T): T {
  setPrototypeOf(object, null);
  return object;
}

/** Returns a factory for collections that keep their original methods, whatever the page does to the prototype. */
function withOwnMethods(Collection: new () => object): () => object {
  const methods = Object.create(null, Object.getOwnPropertyDescriptors(Collection.prototype)) as object;
  return () => {
    const collection = new Collection();
    setPrototypeOf(collection, methods);
    return collection;
  };
}

export const newMap = withOwnMethods(Map) as <Key, Value>() => Map<Key, Value>;
export const newWeakMap = withOwnMethods(WeakMap) as <Value>() => WeakMap<object, Value>;

/** The document already had content, so its scripts may hold native functions that the tracker can no longer wrap. */
export const isInstalledLate = (document.documentElement as Element | null) !== null;
