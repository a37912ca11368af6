export { buildShop, serveBuild, serveSource } from "./serve";
export { stockChain } from "./stock";
