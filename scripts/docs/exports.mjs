import { join } from "node:path";
import ts from "typescript";
import { root } from "../commands.mjs";

const DEFAULT = /\s*Default: (.+?)\.?$/s;
const oneLine = (text) =>
  text
    .replace(/\/\*\*.*?\*\//gs, "")
    .replace(/\s+/g, " ")
    .replace(/\( /g, "(")
    .replace(/,? \)/g, ")")
    .replace(/^\| /, "")
    .trim();

/**
 * What each public entry exports, as the compiler sees it.
 * @returns {{ entry: string, exports: object[] }[]}
 */
export function readExports() {
  const { config } = ts.readConfigFile(join(root, "tsconfig.json"), ts.sys.readFile);
  const { options } = ts.parseJsonConfigFileContent(config, ts.sys, root);
  const entries = Object.entries(options.paths).filter(([name]) => !/\*|\.css/.test(name));
  const files = entries.map(([, [file]]) => join(root, file));
  const program = ts.createProgram(files, options);
  const checker = program.getTypeChecker();

  const isOurs = ({ declarations }) =>
    declarations?.some((node) => node.getSourceFile().fileName.startsWith(join(root, "src").replaceAll("\\", "/")));
  const resolve = (symbol) => (symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol);
  const commentOf = (symbol) => ts.displayPartsToString(symbol.getDocumentationComment(checker));

  /** A short union of strings is spelt out, so that its name need not be looked up. */
  function choicesOf(field) {
    const { types = [] } = checker.getNonNullableType(checker.getTypeOfSymbol(field));
    const isShort = types.length > 0 && types.length <= 6 && types.every((each) => each.isStringLiteral());
    return isShort && !/null/.test(field.declarations[0].type?.getText())
      ? types.map(({ value }) => `"${value}"`).join(" | ")
      : undefined;
  }

  function fieldsOf(type) {
    // Of a union, every member's: `getProperties` gives only those that they share.
    const all = type.isUnion() ? type.types.flatMap((each) => each.getProperties()) : type.getProperties();
    return [...new Map(all.filter(isOurs).map((field) => [field.name, field])).values()].map((field) => {
      const comment = oneLine(commentOf(field));
      const node = field.declarations[0];
      const written = ts.isMethodSignature(node) ? node.getText().replace(/^\w+\??|;$/g, "") : node.type?.getText();
      return {
        name: field.name,
        isRequired: !(field.flags & ts.SymbolFlags.Optional),
        type: choicesOf(field) ?? oneLine(written ?? checker.typeToString(checker.getTypeOfSymbol(field))),
        default: comment.match(DEFAULT)?.[1],
        comment: comment.replace(DEFAULT, ""),
      };
    });
  }

  function describe(name, symbol) {
    const examples = symbol.getJsDocTags(checker).filter((tag) => tag.name === "example");
    const common = {
      name,
      origin: symbol.declarations[0],
      comment: commentOf(symbol),
      examples: examples.map(({ text }) => ts.displayPartsToString(text).replace(/^```.*\n|\n```$/g, "")),
    };
    const node = symbol.declarations[0];
    if (symbol.flags & ts.SymbolFlags.Interface) {
      return { ...common, kind: "type", fields: fieldsOf(checker.getDeclaredTypeOfSymbol(symbol)) };
    }
    if (symbol.flags & ts.SymbolFlags.TypeAlias) {
      return { ...common, kind: "type", signature: node.getText().replace(/^export /, "") };
    }
    const type = checker.getTypeOfSymbol(symbol);
    const [call] = type.getCallSignatures();
    if (call && /^[A-Z]/.test(name)) {
      const [props] = call.parameters;
      const fields = props ? fieldsOf(checker.getTypeOfSymbol(props)).filter(({ name }) => name !== "ref") : [];
      return { ...common, kind: "component", fields };
    }
    if (call) {
      const signature = checker.signatureToString(
        call,
        node,
        ts.TypeFormatFlags.NoTruncation | ts.TypeFormatFlags.UseAliasDefinedOutsideCurrentScope,
      );
      return {
        ...common,
        kind: "function",
        signature: `function ${name}${signature.replace(/import\(".*?"\)\./g, "")};`,
      };
    }
    if (symbol.flags & ts.SymbolFlags.Class) {
      return { ...common, kind: "value", fields: fieldsOf(checker.getDeclaredTypeOfSymbol(symbol)) };
    }
    if (!/^[A-Z]/.test(name)) return { ...common, kind: "value" };
    const members = type.getProperties().map((member) => describe(`${name}.${member.name}`, resolve(member)));
    return { ...common, kind: "component", members };
  }

  return entries.map(([entry], index) => {
    const module = checker.getSymbolAtLocation(program.getSourceFile(files[index]));
    const exports = checker.getExportsOfModule(module).map((symbol) => describe(symbol.name, resolve(symbol)));
    return { entry, exports: exports.sort((a, b) => a.name.localeCompare(b.name, "en")) };
  });
}
