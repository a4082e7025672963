// What `scripts/studio` puts in ./built.

declare module "*/built/engine.mjs" {
  const load: import("./core").Loader;
  export default load;
}
