package org.jmca.support.launch;

import java.util.Arrays;
import java.util.List;

/** The three arguments that MPJ Express puts before a program's own: rank, size and device. */
public final class MpjArguments {
  /** The system property by which a launcher says that it has added them. It holds the device. */
  public static final String DEVICE_PROPERTY = "org.jmca.mpj.device";

  /** MPJ Express's name for ranks that are threads. */
  public static final String THREADS = "smpdev";

  /** Its name for ranks that are processes. */
  public static final String PROCESSES = "niodev";

  private static final int COUNT = 3;

  private MpjArguments() {}

  public static List<String> of(int rank, int size, String device) {
    return List.of(Integer.toString(rank), Integer.toString(size), device);
  }

  /** The program's own arguments. It may have taken the launcher's away itself. */
  public static String[] strip(String[] args) {
    boolean added =
        args.length >= COUNT && args[COUNT - 1].equals(System.getProperty(DEVICE_PROPERTY));
    return added ? Arrays.copyOfRange(args, COUNT, args.length) : args;
  }
}
