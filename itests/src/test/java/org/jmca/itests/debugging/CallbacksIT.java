package org.jmca.itests.debugging;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jmca.itests.harness.Launch;
import org.jmca.itests.harness.Needs;
import org.jmca.itests.harness.Running;
import org.jmca.itests.launch.ClusterLauncher;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What may call back into a program turns a deadlock into a warning. The jobs mostly sleep. */
class CallbacksIT {
  @TempDir Path folder;

  @Test
  void aJobGoesOnWhileSomethingMayFreeIt() throws IOException {
    Path pipe = folder.resolve("pipe");
    Launch.command("mkfifo", pipe).run().assertClean();
    try (Running process = alone("process", pipe).start();
        Running signal = alone("signal").start();
        Running afterMain = alone("signal-after-main").start();
        Running channel = thread("channel").start();
        Running timeout = thread("timeout").start();
        Running watch = alone("watch").start();
        Running cleaner = alone("cleaner").start();
        Running jmx = alone("jmx").start();
        Running spent = alone("spent").start()) {
      awaitWarning(process, "the thread \"process reaper");
      awaitWarning(signal, "a signal handler may call MPI");
      awaitWarning(afterMain, "returned from main");
      Files.writeString(pipe, "");
      signal.signal("USR1", signal.process().pid());
      afterMain.signal("USR1", afterMain.process().pid());
      for (Running freed : new Running[] {process, signal, afterMain}) {
        freed.await().assertStatus(0);
      }
      for (Running waiting : new Running[] {channel, timeout, watch, cleaner}) {
        awaitWarning(waiting, "because on rank 0 the thread");
      }
      awaitWarning(jmx, "a JMX listener may call MPI");
      spent.await().assertStatus(1).assertFailed("found a deadlock");
    }
  }

  @Test
  void nativeCodeCountsUnlessItIsTheLibrarys() throws IOException {
    Path source =
        Files.writeString(folder.resolve("timer.c"), "void Java_Timer_start(void *env) {}\n");
    Path library = folder.resolve("libtimer.so");
    Launch.command(Needs.program("gcc"), "-shared", "-fPIC", "-o", library, source)
        .run()
        .assertClean();
    try (Running upcall = alone("upcall").start();
        Running jni = alone("library", library).start();
        Running besidePmix = under(ClusterLauncher.OPEN_MPI, "upcall").start();
        Running pmix = under(ClusterLauncher.OPEN_MPI, "nothing").start();
        Running pmi = under(ClusterLauncher.HYDRA, "nothing").start()) {
      awaitWarning(upcall, "an upcall from native code may call MPI");
      awaitWarning(besidePmix, "an upcall from native code may call MPI");
      awaitWarning(jni, "the native library libtimer.so may call MPI");
      pmix.await().assertFailed("found a deadlock");
      pmi.await().assertFailed("found a deadlock");
    }
  }

  @Test
  void reportsFindLinesInPackagesThatLookLikeTheLibrarys() throws IOException {
    String[] packages = {"mpi", "mpi.lessons", "org.jmca.baseline", "org.jmca.runtime.demo"};
    StringBuilder cases = new StringBuilder();
    Launch compiler = Launch.jmca("javac", "-d", folder);
    for (int rank = 0; rank < packages.length; rank++) {
      String source =
          """
          package %s;
          public class Part%d {
            public static void run(mpi.Comm world) throws Exception {
              world.dup();
              if (Boolean.getBoolean("stuck")) world.recv(new int[1], 1, mpi.MPI.INT, 0, 0);
            }
          }
          """;
      Path file = folder.resolve("Part" + rank + ".java");
      compiler.args(Files.writeString(file, source.formatted(packages[rank], rank)));
      cases.append("case %d -> %s.Part%1$d.run(MPI.COMM_WORLD);".formatted(rank, packages[rank]));
    }
    String main =
        """
        import mpi.MPI;
        public class Main {
          public static void main(String[] args) throws Exception {
            MPI.Init(args);
            switch (MPI.COMM_WORLD.getRank()) { %s }
            MPI.Finalize();
          }
        }
        """;
    compiler.args(Files.writeString(folder.resolve("Main.java"), main.formatted(cases)));
    compiler.run().assertClean();
    try (Running stuck =
            Launch.jmca("run", "-n", 4, "-Dstuck=true", "-cp", folder, "Main").start();
        Running checked = Launch.jmca("run", "--check", "-n", 4, "-cp", folder, "Main").start()) {
      String deadlock = stuck.await().assertStatus(1).err();
      String leaks = checked.await().err();
      for (int rank = 0; rank < packages.length; rank++) {
        assertThat(deadlock).contains("recv at Part" + rank + ".java:5");
        assertThat(leaks).contains("dup at Part" + rank + ".java:4");
      }
    }
  }

  private static void awaitWarning(Running job, String reason) {
    job.awaitThat("a warning", () -> job.err().contains("The job goes on"));
    assertThat(job.err()).contains(reason);
  }

  private static Launch alone(Object... args) {
    return Launch.singleton(CallbackJobs.class, args);
  }

  private static Launch under(ClusterLauncher launcher, String scene) {
    return launcher.job(1, CallbackJobs.class, scene).clearedByNextJob();
  }

  private static Launch thread(String scene) {
    return Launch.job(1, CallbackJobs.class, scene).options("--threads");
  }
}
