/** Each stack as its library and its `mpirun --version` describe it. */
const STACKS = {
  "Open MPI": /(?:Open MPI|OpenRTE)\)? v?(\d[^\s,]*)/,
  "Intel MPI": /Intel\(R\) MPI\D*(\d\S*)/,
  MVAPICH: /MVAPICH2? Version\D*(\d\S*)/,
  "Cray MPICH": /CRAY MPICH\D*(\d\S*)/i,
  MPICH: /(?:MPICH|HYDRA build details:) Version\D*(\d\S*)/,
};

/** A stack and its version, such as `Open MPI 4.1.4`. */
export function mpiName(banner: string): string {
  for (const [stack, pattern] of Object.entries(STACKS)) {
    const version = pattern.exec(banner)?.[1];
    if (version) return `${stack} ${version}`;
  }
  return banner.trim();
}

/** Which launcher's flags and variables a stack takes. */
export function mpiFamily(name: string): "openmpi" | "mpich" | undefined {
  if (name.startsWith("Open MPI")) return "openmpi";
  return Object.keys(STACKS).some((stack) => name.startsWith(stack)) ? "mpich" : undefined;
}
