package org.jmca.benchmarks;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** An MPI library in one configuration, and how to start a program under it. */
enum Library {
  JMCA("jmca"),
  OPENMPI("Open MPI"),
  NOCMA("Open MPI, no single copy"),
  MPICH("MPICH"),
  THREADS("jmca, threads"),
  FACADE("MPJ program on jmca's threads"),
  MPJ("MPJ Express, multicore");

  private static final Path CLASSES = Path.of(System.getProperty("compare.classes"));

  private static final Path MPJ_HOME = CLASSES.resolve("mpj-express");

  private static final Path JDK = Path.of(System.getProperty("java.home"), "bin");

  final String title;

  Library(String title) {
    this.title = title;
  }

  boolean isInstalled() {
    return this == MPJ ? Files.exists(MPJ_HOME) : isJava() || Files.exists(executable("Worker"));
  }

  boolean isJava() {
    return this != OPENMPI && this != NOCMA && this != MPICH;
  }

  /** Single copy is a matter of shared memory and long messages. */
  boolean competesIn(Row.Setting setting) {
    return switch (this) {
      case NOCMA -> setting == Row.Setting.SM;
      case MPICH -> setting.provider().isEmpty(); // Debian's has no libfabric.
      case OPENMPI ->
          setting != Row.Setting.OFI_SHM; // Its mtl refuses that provider, and its btl crashes.
      default -> true;
    };
  }

  List<String> command(Row.Setting setting, String program, List<String> jmcaOptions) {
    boolean tcp = setting == Row.Setting.TCP;
    String provider = setting.provider();
    List<String> command = new ArrayList<>();
    switch (this) {
      case JMCA, THREADS, FACADE -> {
        command.addAll(List.of(System.getProperty("compare.jmca"), "run"));
        command.addAll(jmcaOptions);
        add(command, this != JMCA, "--threads");
        add(command, this == FACADE, "--api mpj");
        add(command, tcp, "--mca btl tcp");
        add(
            command,
            !provider.isEmpty(),
            "--mca btl ofi --mca btl_ofi_provider_include " + provider);
      }
      case MPJ ->
          command.addAll(
              List.of(
                  "env",
                  "MPJ_HOME=" + MPJ_HOME,
                  "PATH=" + JDK + ":" + System.getenv("PATH"),
                  "java",
                  "-jar",
                  MPJ_HOME + "/lib/starter.jar",
                  "-dev",
                  "multicore"));
      case OPENMPI, NOCMA -> {
        add(command, true, "mpirun.openmpi --allow-run-as-root --oversubscribe");
        add(command, true, "--mca oob_tcp_if_include lo --mca btl_tcp_if_include lo");
        add(command, this == NOCMA, "--mca btl_vader_single_copy_mechanism none --mca smsc ^cma");
        add(command, tcp, "--mca pml ob1 --mca btl tcp,self");
        add(
            command,
            !provider.isEmpty(),
            "-x FI_TCP_IFACE=lo --mca pml cm --mca mtl ofi --mca mtl_ofi_provider_include "
                + provider);
      }
      case MPICH -> {
        add(command, true, "mpiexec.mpich -hosts 127.0.0.1 -genv UCX_NET_DEVICES lo");
        add(command, tcp, "-genv MPIR_CVAR_NOLOCAL 1 -genv UCX_TLS tcp,self");
      }
    }
    add(command, true, (this == MPJ ? "-np " : "-n ") + setting.ranks);
    if (this == FACADE || this == MPJ) {
      command.addAll(List.of("-cp", CLASSES.resolve("mpj").toString(), program));
      return command;
    }
    command.addAll(
        isJava()
            ? List.of("-cp", CLASSES.toString(), "org.jmca.benchmarks.work." + program)
            : List.of(executable(program).toString()));
    return command;
  }

  private Path executable(String program) {
    return CLASSES.resolve(
        program.toLowerCase(Locale.ROOT) + (this == MPICH ? "-mpich" : "-openmpi"));
  }

  private static void add(List<String> command, boolean wanted, String words) {
    if (wanted) {
      command.addAll(List.of(words.split(" ", -1)));
    }
  }
}
