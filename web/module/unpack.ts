/** The bytes of a text that the bundler has gzipped and put in base 64. */
export function unpack(packed: string): ReadableStream<Uint8Array> {
  const binary = atob(packed);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < bytes.length; at += 1) bytes[at] = binary.charCodeAt(at);
  return new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
}

export async function compileWasm(packed: string): Promise<WebAssembly.Module> {
  return WebAssembly.compile(await new Response(unpack(packed)).arrayBuffer());
}
