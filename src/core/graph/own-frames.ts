// Which frames of a Python stack the user wrote.
type InFile = { file: string | null };

const INSTALLED = /[\\/](site|dist)-packages[\\/]/;
const IN_TORCH = /-packages[\\/]torch[\\/]|(^|[\\/])torch[\\/](nn|ao|fx|export|autograd|utils|functional\.py|_\w+)\b/;

export const isOutsideTorch = ({ file }: InFile): boolean => !IN_TORCH.test(file ?? "");
export const isUsersOwn = (frame: InFile): boolean => isOutsideTorch(frame) && !INSTALLED.test(frame.file ?? "");

/** The frames that pass, or all of them if none does. */
export function preferring<Frame>(frames: Frame[], passes: (frame: Frame) => boolean): Frame[] {
  return frames.some(passes) ? frames.filter(passes) : frames;
}
