// A form's fields hide its properties by name, so that `<input name="matches">` breaks `form.matches()`. This is known
// as DOM clobbering. The build passes every object whose DOM property is used through `unclobbered`; see
// `unclobber.mjs`.

const Form = HTMLFormElement;

const throughPrototype: ProxyHandler<HTMLFormElement> = {
  get(form, key) {
    const value: unknown = Reflect.get(Form.prototype, key, form);
    return typeof value === 'function' ? (value.bind(form) as unknown) : value;
  },
  set: (form, key, value) => Reflect.set(Form.prototype, key, value, form),
};

export function unclobbered(value: unknown): unknown {
  return value instanceof Form ? new Proxy(value, throughPrototype) : value;
}
