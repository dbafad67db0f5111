package org.jmca.runtime.io;

import java.util.EnumSet;
import java.util.Set;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.io.Mode;

/** Reads an access mode. */
final class Modes {
  private Modes() {}

  static Set<Mode> parse(int amode) {
    Set<Mode> flags = EnumSet.allOf(Mode.class);
    boolean unknown = amode >>> flags.size() != 0;
    flags.removeIf(flag -> (amode >> flag.ordinal() & 1) == 0);
    if (unknown) {
      throw bad(amode + " has bits that are no file mode");
    }
    if (among(flags, Mode.RDONLY, Mode.WRONLY, Mode.RDWR) != 1) {
      throw bad(flags + " must have exactly one of RDONLY, WRONLY and RDWR");
    }
    if (flags.contains(Mode.RDONLY) && among(flags, Mode.CREATE, Mode.EXCL) > 0) {
      throw bad(flags + " would create a file that it cannot write");
    }
    if (among(flags, Mode.RDWR, Mode.SEQUENTIAL) == 2) {
      throw bad(flags + " must be RDONLY or WRONLY, as it is SEQUENTIAL");
    }
    return flags;
  }

  /** The mode for the ranks that open a file after rank 0 has. */
  static Set<Mode> existing(Set<Mode> mode) {
    Set<Mode> rest = EnumSet.copyOf(mode);
    rest.removeAll(EnumSet.of(Mode.CREATE, Mode.EXCL));
    return rest;
  }

  private static long among(Set<Mode> flags, Mode first, Mode... others) {
    return EnumSet.of(first, others).stream().filter(flags::contains).count();
  }

  private static MpiError bad(String rest) {
    return new MpiError(ErrorClass.AMODE, "the access mode " + rest);
  }
}
