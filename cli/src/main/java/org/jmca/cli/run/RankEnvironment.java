package org.jmca.cli.run;

import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jmca.cli.command.Api;
import org.jmca.cli.command.Installation;
import org.jmca.cli.job.JobPlan;
import org.jmca.support.launch.Executables;

/** How the environment of a segment's ranks differs from the launcher's. */
final class RankEnvironment {
  /** What {@code lib/locale.sh} changed for a JVM's sake: NAME=VALUE, or NAME if that was unset. */
  private static final String USER_LOCALE = "JMCA_USER_LOCALE";

  /** The API that {@code bin/jmca} gives to a script's java. */
  private static final String SCRIPT_API = "JMCA_SCRIPT_API";

  private static final String MEND_LOCALE =
      ". \"$0\"; . \"$1\"; shift; mend_locale; exec_whole \"$@\"";

  private final Installation installation;
  private final Segment segment;
  private final Map<String, String> inherited;
  private final Map<String, String> variables;
  private final Set<String> unset = new HashSet<>();
  private final List<String> prefix = new ArrayList<>();
  private boolean hasShim;

  RankEnvironment(
      Installation installation,
      Segment segment,
      Map<String, String> inherited,
      Map<String, String> ofJob) {
    this.installation = installation;
    this.segment = segment;
    this.inherited = inherited;
    this.variables = new HashMap<>(ofJob);
    variables.putAll(segment.variables);
    Path folder = segment.workingFolder.normalize();
    if (!folder.startsWith("/proc")) { // That stands for a name which is no text.
      variables.put("PWD", folder.toString());
    }
  }

  /** A variable as the user has it, and not as the launcher's script has mended it. */
  static Optional<String> usersValue(String name, Map<String, String> environment) {
    String[] before = environment.getOrDefault(USER_LOCALE, "").split("=", 2);
    return Optional.ofNullable(
        !before[0].equals(name) ? environment.get(name) : before.length == 2 ? before[1] : null);
  }

  Map<String, String> whole() {
    Map<String, String> whole = new HashMap<>(inherited);
    whole.putAll(variables);
    return whole;
  }

  /** A JVM keeps the launcher's mended locale. One that {@code -x} gives is mended in turn. */
  void prepareForJvm() {
    for (String name : segment.variables.keySet()) {
      if (prefix.isEmpty() && (name.equals("LANG") || name.startsWith("LC_"))) {
        restoreLocale();
        Path script = installation.home().resolve("lib/locale.sh");
        prefix.addAll(List.of("/bin/sh", "-c", MEND_LOCALE, script.toString()));
        prefix.add(installation.environmentScript().toString());
      }
    }
  }

  /** Any other program gets the user's own locale, and a java that is {@code jmca java}. */
  void prepareForExecutable() {
    restoreLocale();
    String path = whole().getOrDefault("PATH", Executables.DEFAULT_PATH);
    variables.put("PATH", installation.shim().getParent() + File.pathSeparator + path);
    hasShim = true;
    if (segment.api != Api.OMPI) {
      variables.put(SCRIPT_API, segment.api.name().toLowerCase(Locale.ROOT));
    }
  }

  /** The plan of one process, which also has these variables of its own. */
  JobPlan.Rank rank(int appNumber, List<String> command, Map<String, String> own) {
    List<String> words = new ArrayList<>(prefix);
    words.addAll(command);
    Map<String, String> all = new HashMap<>(variables);
    all.putAll(own);
    return new JobPlan.Rank(appNumber, words, segment.workingFolder, all, unset, hasShim);
  }

  private void restoreLocale() {
    String before = inherited.get(USER_LOCALE);
    if (before != null) {
      String[] assignment = before.split("=", 2);
      unset.add(USER_LOCALE);
      unset.add(assignment[0]);
      if (assignment.length == 2) {
        variables.putIfAbsent(assignment[0], assignment[1]);
      }
    }
  }
}
