package org.jmca.support.linux;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LinuxAbiTest {
  /** The compiler checks the numbers against the kernel's headers for each processor. */
  @ParameterizedTest
  @CsvSource({
    "amd64, x86_64, __x86_64__",
    "aarch64, aarch64, __aarch64__",
    "ppc64le, powerpc64le, __powerpc64__",
    "s390x, s390x, __s390x__",
    "riscv64, riscv64, __riscv"
  })
  void theNumbersAreTheKernels(String processor, String triplet, String macro) throws Exception {
    Path cross = Path.of("/usr", triplet + "-linux-gnu", "include");
    Path own = Path.of("/usr/include", triplet + "-linux-gnu");
    Path headers = Files.exists(cross.resolve("asm")) ? cross : own;
    assumeTrue(System.getenv("JMCA_CI") != null || Files.exists(headers.resolve("asm")));
    LinuxAbi abi = requireNonNull(LinuxAbi.of("Linux", processor));
    Process compiler =
        new ProcessBuilder("cc", "-fsyntax-only", "-D" + macro, "-I" + headers, "-xc", "-")
            .redirectErrorStream(true)
            .start();
    try (var source = compiler.outputWriter()) {
      source.write(
          """
          #include <asm/errno.h>
          #include <asm/fcntl.h>
          #include <asm/ioctls.h>
          #include <asm/poll.h>
          #include <asm/socket.h>
          #include <asm/unistd.h>
          _Static_assert(__NR_futex == %d, "futex");
          _Static_assert(TIOCOUTQ == %d, "SIOCOUTQ");
          _Static_assert(EINTR == 4 && EAGAIN == 11 && ELOOP == 40 && EDQUOT == 122, "errno");
          _Static_assert(POLLIN == 1 && POLLHUP == 0x10 && F_GETFD == 1, "poll");
          _Static_assert(SOL_SOCKET == 1 && O_CLOEXEC == 0x80000, "sockets");
          """
              .formatted(abi.futex(), abi.siocoutq()));
    }
    String complaints = compiler.inputReader().readAllAsString();
    assertThat(compiler.waitFor()).as(complaints).isZero();
  }

  @Test
  void otherSystemsHaveNone() {
    assertThat(LinuxAbi.of("Linux", "mips64el")).isNull();
    assertThat(LinuxAbi.of("Mac OS X", "aarch64")).isNull();
  }
}
