package org.jmca.itests.net;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.io.IOException;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandle;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Stream;
import mpi.MPI;

/** Rank 0 shuts down the socket that its first messages opened, and both ranks live on. */
public final class Severed {
  private static final int BOTH_WAYS = 2;

  private Severed() {}

  @SuppressWarnings("restricted")
  public static void main(String[] args) throws Throwable {
    MPI.Init(args);
    int[] value = {0};
    if (MPI.COMM_WORLD.getRank() == 0) {
      Set<String> before = sockets();
      MPI.COMM_WORLD.sSend(value, 1, MPI.INT, 1, 0);
      Linker linker = Linker.nativeLinker();
      MethodHandle shutdown =
          linker.downcallHandle(
              linker.defaultLookup().findOrThrow("shutdown"),
              FunctionDescriptor.of(JAVA_INT, JAVA_INT, JAVA_INT));
      for (String descriptor : sockets()) {
        if (!before.contains(descriptor)) {
          int _ = (int) shutdown.invokeExact(Integer.parseInt(descriptor), BOTH_WAYS);
        }
      }
    } else {
      MPI.COMM_WORLD.recv(value, 1, MPI.INT, 0, 0);
    }
    MPI.COMM_WORLD.recv(value, 1, MPI.INT, MPI.ANY_SOURCE, 0);
    MPI.Finalize();
  }

  private static Set<String> sockets() throws IOException {
    Set<String> found = new HashSet<>();
    try (Stream<Path> links = Files.list(Path.of("/proc/self/fd"))) {
      for (Path link : links.toList()) {
        if (Files.exists(link) && Files.readSymbolicLink(link).toString().startsWith("socket:")) {
          found.add(link.getFileName().toString());
        }
      }
    }
    return found;
  }
}
