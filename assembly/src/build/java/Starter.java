package org.jmca.starter;

import java.io.File;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The main class of MPJ Express's starter.jar, for any JDK from 8 on. It runs mpjrun.sh. */
public final class Starter {
  private Starter() {}

  public static void main(String[] args) throws Exception {
    File jar = new File(Starter.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    File home = jar.getCanonicalFile().getParentFile().getParentFile();
    List<String> command = new ArrayList<>();
    command.add(new File(home, File.separatorChar == '/' ? "bin/jmca" : "bin/jmca.cmd").getPath());
    command.add("mpjrun");
    command.addAll(Arrays.asList(args));
    Process job = new ProcessBuilder(command).inheritIO().start();
    Runtime.getRuntime().addShutdownHook(new Thread(() -> end(job)));
    System.exit(job.waitFor());
  }

  private static void end(Process job) {
    job.destroy();
    try {
      job.waitFor();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
