package org.jmca.support.linux;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.nio.charset.Charset;
import java.util.List;

/** Errors of system calls. The JDK passes on their text, in the user's language, and no number. */
public enum Errno {
  EPERM(1, "Operation not permitted"),
  EACCES(13, "Permission denied"),
  EBUSY(16, "Device or resource busy"),
  ENOTDIR(20, "Not a directory"),
  EISDIR(21, "Is a directory"),
  ETXTBSY(26, "Text file busy"),
  ENOSPC(28, "No space left on device"),
  EROFS(30, "Read-only file system"),
  ENAMETOOLONG(36, "File name too long"),
  ELOOP(40, "Too many levels of symbolic links"),
  EDQUOT(122, "Disk quota exceeded", "Disc quota exceeded", "Quota exceeded");

  private final int numberOnLinux;

  @SuppressWarnings("ImmutableEnumChecker") // It is unmodifiable.
  private final List<String> english;

  Errno(int numberOnLinux, String... english) {
    this.numberOnLinux = numberOnLinux;
    this.english = List.of(english);
  }

  /** Whether a reason tells of this error. Off Linux or without native access, only in English. */
  public boolean isToldBy(String reason) {
    return english.stream().anyMatch(reason::startsWith)
        || (LinuxAbi.isCallable() && reason.startsWith(translated()));
  }

  @SuppressWarnings("restricted")
  private String translated() {
    MemorySegment text;
    try {
      text = (MemorySegment) Binding.STRERROR.invokeExact(numberOnLinux);
    } catch (Throwable impossible) {
      throw new AssertionError(impossible);
    }
    text = text.reinterpret(Integer.MAX_VALUE);
    int length = 0;
    while (text.get(JAVA_BYTE, length) != 0) {
      length++;
    }
    Charset charset = Charset.forName(System.getProperty("native.encoding"));
    return new String(text.asSlice(0, length).toArray(JAVA_BYTE), charset);
  }

  /** Linking takes tens of milliseconds, so it waits for the first call. */
  private static final class Binding {
    @SuppressWarnings("restricted")
    static final MethodHandle STRERROR =
        Linker.nativeLinker()
            .downcallHandle(
                Linker.nativeLinker().defaultLookup().findOrThrow("strerror"),
                FunctionDescriptor.of(ADDRESS, JAVA_INT));
  }
}
