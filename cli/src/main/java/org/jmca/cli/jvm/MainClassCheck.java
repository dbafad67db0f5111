package org.jmca.cli.jvm;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.constantpool.MemberRefEntry;
import java.lang.classfile.constantpool.PoolEntry;
import java.nio.file.Path;
import java.util.List;
import org.jmca.cli.command.Api;
import org.jmca.cli.command.CommandFailure;

/** Refuses a main class that is written for the other API, before any rank starts. */
final class MainClassCheck {
  private static final List<String> ONLY_MPJ = List.of("Rank", "Size", "initThread");
  private static final List<String> ONLY_OMPI = List.of("getRank", "getSize", "InitThread");

  private MainClassCheck() {}

  static void run(String name, List<Path> classPath, Api api) throws IOException {
    byte[] bytes = ClassPath.read(name.replace('.', '/') + ".class", classPath);
    String text = new String(bytes, ISO_8859_1);
    for (String method : api == Api.MPJ ? ONLY_OMPI : ONLY_MPJ) {
      // Parsing would slow every start, so it waits for a class file that holds the name.
      if (text.contains("\0" + (char) method.length() + method) && calls(bytes, method)) {
        throw new CommandFailure(name + " " + api.other().advice());
      }
    }
  }

  private static boolean calls(byte[] bytes, String method) {
    try {
      for (PoolEntry entry : ClassFile.of().parse(bytes).constantPool()) {
        if (entry instanceof MemberRefEntry member
            && member.name().equalsString(method)
            && member.owner().asInternalName().matches("mpi/(MPI|Group|\\w*[Cc]omm)")) {
          return true;
        }
      }
      return false;
    } catch (IllegalArgumentException _) {
      return false; // The JVM says what is wrong with the file.
    }
  }
}
