// Prism's core alone, without the web languages that its main entry point brings.
declare module "prismjs/components/prism-core.js" {
  import Prism from "prismjs";
  export default Prism;
}
