package org.jmca.cli.ctl;

import java.util.Locale;
import java.util.stream.Stream;
import org.jmca.cli.command.CommandFailure;

/** The verbs of {@code jmca ctl}. All but the first go to the job. */
enum CtlVerb {
  JOBS("", "List your jobs that have a rank on this host."),
  LIST("", "Show the components, what each peer and communicator uses, and why."),
  STATUS("", "Show what each rank is doing, its queues and its traffic."),
  INSTALL("JAR", "Add a component and start it."),
  UPDATE("JAR", "Replace a component, also with the same version."),
  ROLLBACK("FRAMEWORK/NAME", "Go back to the version before the last update."),
  UNINSTALL("FRAMEWORK/NAME", "Stop using a component, and remove it from the job."),
  STOP("FRAMEWORK/NAME", "Stop using a component, such as btl/sm."),
  START("FRAMEWORK/NAME", "Use a component that was stopped or left out."),
  SET("NAME VALUE", "Write a live parameter on every rank.");

  final String operands;
  final String help;

  CtlVerb(String operands, String help) {
    this.operands = operands;
    this.help = help;
  }

  static CtlVerb of(String word) {
    for (CtlVerb verb : values()) {
      if (verb.word().equalsIgnoreCase(word)) {
        return verb;
      }
    }
    throw new CommandFailure(
        "ctl has no verb '%s'. The verbs are %s."
            .formatted(word, String.join(", ", Stream.of(values()).map(CtlVerb::word).toList())));
  }

  String word() {
    return name().toLowerCase(Locale.ROOT);
  }

  int operandCount() {
    return operands.isEmpty() ? 0 : operands.split(" ", -1).length;
  }
}
