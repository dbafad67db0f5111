package org.jmca.cli.command;

import java.util.List;
import java.util.Locale;
import org.jmca.support.launch.WrongApi;

/** The two forms of package {@code mpi}, of which a class path has one. */
public enum Api {
  OMPI("lib/jmca-api.jar"),
  MPJ("lib/mpj/jmca-mpj.jar");

  /** The option that chooses one. */
  public static final String OPTION = "--api";

  final String jar;

  Api(String jar) {
    this.jar = jar;
  }

  /** Takes each {@code --api NAME} and {@code --api=NAME} out of some options. The last counts. */
  public static Api take(List<String> options) {
    Api api = OMPI;
    for (int at = 0; at < options.size(); ) {
      String word = options.get(at);
      if (word.equals(OPTION)) {
        options.remove(at);
        api = named(at < options.size() ? options.remove(at) : "");
      } else if (word.startsWith(OPTION + "=")) {
        api = named(options.remove(at).substring(OPTION.length() + 1));
      } else {
        at++;
      }
    }
    return api;
  }

  public static Api named(String name) {
    try {
      return valueOf(name.strip().toUpperCase(Locale.ROOT));
    } catch (IllegalArgumentException _) {
      throw new CommandFailure(
          OPTION + " takes mpj (MPJ Express) or ompi (Open MPI, the default), not '" + name + "'");
    }
  }

  public Api other() {
    return this == OMPI ? MPJ : OMPI;
  }

  /** The rest of a sentence about a program that is written for this API, and got the other. */
  public String advice() {
    return this == MPJ ? WrongApi.NEEDS_MPJ : WrongApi.NEEDS_OMPI;
  }
}
