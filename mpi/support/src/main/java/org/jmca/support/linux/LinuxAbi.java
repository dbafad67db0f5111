package org.jmca.support.linux;

import org.jspecify.annotations.Nullable;

/**
 * The numbers of Linux that differ between processors. Every other number and struct that jmca uses
 * is the same on all of these, which are 64-bit. On any other system it assumes none.
 *
 * @param futex the number of that system call
 * @param siocoutq the ioctl that tells how many bytes a socket's peer has yet to read
 */
public record LinuxAbi(long futex, long siocoutq) {
  private static final long GENERIC_SIOCOUTQ = 0x5411;

  /** Null unless this is Linux on a known processor. */
  public static @Nullable LinuxAbi current() {
    return of(System.getProperty("os.name"), System.getProperty("os.arch"));
  }

  /** Whether it is known, and the JVM has been given native access. */
  public static boolean isCallable() {
    return current() != null && LinuxAbi.class.getModule().isNativeAccessEnabled();
  }

  static @Nullable LinuxAbi of(String system, String processor) {
    if (!system.equals("Linux")) {
      return null;
    }
    return switch (processor) {
      case "amd64" -> new LinuxAbi(202, GENERIC_SIOCOUTQ);
      case "aarch64", "riscv64" -> new LinuxAbi(98, GENERIC_SIOCOUTQ);
      case "ppc64le", "ppc64" -> new LinuxAbi(221, 0x4004_7473);
      case "s390x" -> new LinuxAbi(238, GENERIC_SIOCOUTQ);
      default -> null;
    };
  }
}
