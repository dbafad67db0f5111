package org.jmca.ptl.pmix;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The calls of libpmix. The library is safe for any thread, and holds all of the state. */
@SuppressWarnings("restricted")
final class Libpmix {
  private static final int ARGUMENTS = 7;
  private static final int GLOBAL_SCOPE = 3;
  private static final int NOT_FOUND = -46;

  /** A process of a job. */
  record Name(String namespace, int rank) {}

  /** Copies what a value holds. */
  interface Reader<T> {
    T read(MemorySegment value) throws IOException;
  }

  private final SymbolLookup library;
  private final MemorySegment free;

  /** Linking a signature takes tens of milliseconds, so all functions share the widest. */
  private final MethodHandle call =
      Linker.nativeLinker()
          .downcallHandle(
              FunctionDescriptor.of(
                  JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG,
                  JAVA_LONG));

  Libpmix(SymbolLookup library) {
    this.library = library;
    this.free = globalSymbol("free");
  }

  /**
   * The function that libpmix itself calls by this name. A lookup in one library finds the C
   * library's, even where a preloaded allocator has replaced that.
   */
  private MemorySegment globalSymbol(String name) {
    long rtldDefault = System.getProperty("os.name").equals("Linux") ? 0 : -2;
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment dlsym = Linker.nativeLinker().defaultLookup().findOrThrow("dlsym");
      return MemorySegment.ofAddress(call(dlsym, rtldDefault, arena.allocateFrom(name).address()));
    }
  }

  Name init() throws IOException {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment self = Structs.proc(arena, "", 0);
      checked("PMIx_Init", self.address());
      return new Name(Structs.namespaceOf(self), Structs.rankOf(self));
    }
  }

  void put(String key, byte[] bytes) throws IOException {
    try (Arena arena = Arena.ofConfined()) {
      long value = Structs.value(arena, bytes).address();
      checked("PMIx_Put", GLOBAL_SCOPE, arena.allocateFrom(key).address(), value);
      checked("PMIx_Commit");
    }
  }

  /** {@code collect} brings every rank's values to this host. */
  void fence(String namespace, boolean collect) throws IOException {
    try (Arena arena = Arena.ofConfined()) {
      long job = Structs.proc(arena, namespace, Structs.EVERY_RANK).address();
      long info = collect ? Structs.flag(arena, "pmix.collect").address() : 0;
      checked("PMIx_Fence", job, 1, info, collect ? 1 : 0);
    }
  }

  /** Null if there is no such value. It does not wait for one. */
  <T> @Nullable T get(Name owner, String key, Reader<T> reader) throws IOException {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment out = arena.allocate(ADDRESS);
      long proc = Structs.proc(arena, owner.namespace(), owner.rank()).address();
      long info = Structs.flag(arena, "pmix.immediate").address();
      int status =
          status("PMIx_Get", proc, arena.allocateFrom(key).address(), info, 1, out.address());
      if (status == NOT_FOUND) {
        return null;
      }
      check("PMIx_Get of " + key, status);
      MemorySegment value = out.get(ADDRESS, 0).reinterpret(Structs.VALUE_BYTES);
      try {
        return reader.read(value);
      } finally {
        // Releases before 4.2 export no function that frees a value.
        call(free, Structs.allocationIn(value));
        call(free, value.address());
      }
    }
  }

  void abort(int exitStatus) {
    status("PMIx_Abort", exitStatus);
  }

  void finish() throws IOException {
    checked("PMIx_Finalize");
  }

  /** Calls a function that returns a status, or an id that is negative for a failure. */
  int checked(String function, long... arguments) throws IOException {
    return check(function, status(function, arguments));
  }

  int status(String function, long... arguments) {
    return (int) call(library.findOrThrow(function), arguments);
  }

  /** Arguments that are left out are 0. */
  long call(MemorySegment function, long... arguments) {
    long[] all = Arrays.copyOf(arguments, ARGUMENTS);
    try {
      return (long)
          call.invokeExact(function, all[0], all[1], all[2], all[3], all[4], all[5], all[6]);
    } catch (Throwable impossible) {
      throw new AssertionError(impossible);
    }
  }

  private int check(String what, int status) throws IOException {
    if (status < 0) {
      long text = call(library.findOrThrow("PMIx_Error_string"), status);
      String reason = MemorySegment.ofAddress(text).reinterpret(Integer.MAX_VALUE).getString(0);
      throw new IOException(what + " failed with " + reason + " (" + status + ")");
    }
    return status;
  }
}
