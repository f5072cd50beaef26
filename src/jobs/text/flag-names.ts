/** The library's messages name its options, which users of the command and the page know as flags. */
export const withFlagNames = (message: string): string => message.replace(/the option "([a-z]+)"/g, "--$1");
