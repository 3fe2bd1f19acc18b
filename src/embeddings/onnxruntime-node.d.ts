// The package names a declaration file that it does not ship. At run time it exports just this.
declare module "onnxruntime-node" {
  export * from "onnxruntime-common";
}
