package mpi;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jmca.runtime.comm.OpenCommunicator;
import org.jmca.runtime.dynamic.DynamicProcesses;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.plm.Program;
import org.jspecify.annotations.Nullable;

/** Checks and translates the arguments of the calls for dynamic processes. */
final class Joining {
  private Joining() {}

  static <R> R local(Function<DynamicProcesses, R> call) throws MPIException {
    Session session = Session.any(MPI.COMM_WORLD.session);
    return session.call(() -> call.apply(session.rank().dynamics()));
  }

  static void runLocal(Consumer<DynamicProcesses> call) throws MPIException {
    Session session = Session.any(MPI.COMM_WORLD.session);
    session.run(() -> call.accept(session.rank().dynamics()));
  }

  static String port(@Nullable String name) {
    return name(name, ErrorClass.PORT, "port");
  }

  static String service(@Nullable String name) {
    return name(name, ErrorClass.ARG, "service");
  }

  static Map<String, String> hints(@Nullable Info info) {
    return info == null ? Map.of() : info.hints();
  }

  static OpenCommunicator spawn(
      Session session,
      OpenCommunicator comm,
      int root,
      Supplier<List<Program>> programs,
      int @Nullable [] errcodes) {
    int[] codes = errcodes == null ? new int[0] : errcodes;
    try {
      OpenCommunicator inter = session.rank().dynamics().spawn(comm, root, programs);
      Arrays.fill(codes, 0, Math.min(codes.length, inter.view().remote().size()), MPI.SUCCESS);
      return inter;
    } catch (MpiError failure) {
      Arrays.fill(codes, MPI.ERR_SPAWN);
      throw failure;
    }
  }

  static List<Program> programs(
      String @Nullable [] commands,
      String @Nullable [][] argv,
      int @Nullable [] counts,
      Info @Nullable [] info) {
    if (commands == null || commands.length == 0) {
      throw new MpiError(ErrorClass.ARG, "there is no command to spawn");
    }
    if (counts == null
        || counts.length < commands.length
        || (argv != null && argv.length < commands.length)
        || (info != null && info.length < commands.length)) {
      throw new MpiError(
          ErrorClass.ARG, "an array is too short for " + commands.length + " commands");
    }
    List<Program> programs = new ArrayList<>();
    for (int i = 0; i < commands.length; i++) {
      String[] words = argv == null || argv[i] == null ? new String[0] : argv[i];
      programs.add(
          new Program(
              Objects.requireNonNullElse(commands[i], ""),
              // As in C, a null ends the arguments.
              Arrays.stream(words).takeWhile(Objects::nonNull).toList(),
              counts[i],
              hints(info == null ? null : info[i])));
    }
    return programs;
  }

  private static String name(@Nullable String name, ErrorClass errorClass, String kind) {
    if (name == null || name.isEmpty() || name.length() > MPI.MAX_PORT_NAME) {
      throw new MpiError(
          errorClass, "the name of a " + kind + " has 1 to " + MPI.MAX_PORT_NAME + " characters");
    }
    return name;
  }
}
