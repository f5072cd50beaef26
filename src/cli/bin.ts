import { main } from "./main.js";

main(process.argv.slice(2));
