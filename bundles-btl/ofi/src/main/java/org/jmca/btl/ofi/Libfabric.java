package org.jmca.btl.ofi;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.util.List;
import org.jmca.base.NotAvailableException;
import org.jmca.support.linux.LinuxAbi;

/**
 * The site's library, and the few functions that it exports. It is never unloaded, as providers
 * keep threads.
 */
@SuppressWarnings("restricted")
final class Libfabric {
  /** The interface that this is written against, 1.17. Later releases keep serving it. */
  static final int VERSION = 1 << 16 | 17;

  /** Without these, the PSM libraries catch SIGSEGV from the moment that they are loaded. */
  private static final List<String> NO_HANDLERS = List.of("IPATH_NO_BACKTRACE", "HFI_NO_BACKTRACE");

  private final SymbolLookup library;

  private Libfabric(SymbolLookup library) {
    this.library = library;
  }

  /**
   * @throws NotAvailableException if there is none that can be used
   */
  static Libfabric load(String file) {
    if (!LinuxAbi.isCallable()) {
      throw new NotAvailableException(
          "it needs 64-bit Linux, and a JVM with --enable-native-access");
    }
    Libfabric loaded;
    try (JvmSignals _ = new JvmSignals();
        Arena arena = Arena.ofConfined()) {
      for (String name : NO_HANDLERS) {
        int _ =
            Calls.status(
                inLibc("setenv"),
                arena.allocateFrom(name).address(),
                arena.allocateFrom("1").address());
      }
      loaded = new Libfabric(SymbolLookup.libraryLookup(file, Arena.global()));
    } catch (IllegalArgumentException missing) {
      throw new NotAvailableException("cannot load " + file + "; btl_ofi_library gives its path");
    }
    if (loaded.library.find("fi_version").isEmpty() || loaded.version() < VERSION) {
      throw new NotAvailableException(file + " is not libfabric 1.17 or later");
    }
    return loaded;
  }

  static MemorySegment inLibc(String function) {
    return Linker.nativeLinker().defaultLookup().findOrThrow(function);
  }

  int major() {
    return version() >> 16;
  }

  String release() {
    return major() + "." + (version() & 0xffff);
  }

  long call(String function, long... arguments) {
    return Calls.call(library.findOrThrow(function), arguments);
  }

  /** Throws for a negative status. */
  void check(String what, long status) throws IOException {
    if ((int) status < 0) {
      throw new IOException(what + " failed: " + describe(status));
    }
  }

  /** Of either sign. */
  String describe(long error) {
    return Field.textAt(call("fi_strerror", Math.abs((int) error)));
  }

  private int version() {
    return (int) call("fi_version");
  }
}
