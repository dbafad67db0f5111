package org.jmca.hook.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jmca.support.launch.RankSet;

/** The whole page. It loads nothing, and needs its script only for the heat map. */
final class Page {
  private static final String FRAME =
      """
      <!DOCTYPE html>
      <html lang="en">
      <head>
      <meta charset="utf-8">
      <meta name="viewport" content="width=device-width, initial-scale=1">
      <meta http-equiv="Content-Security-Policy"
        content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
      <title>%s: jmca report</title>
      <style>%s</style>
      </head>
      <body>
      <header><h1>%s</h1><p><code id="command">%s</code></p></header>
      %s
      <dl id="summary">%s</dl>
      <main>%s</main>
      <script>%s</script>
      </body>
      </html>
      """;

  private Page() {}

  static String of(Run run) throws IOException {
    Traffic traffic = new Traffic(run);
    long elapsed = run.sum(rank -> rank.time().elapsed());
    List<Html> summary =
        List.of(
            figure("Ranks", Units.count(run.size())),
            figure("Init to Finalize", Units.time(run.max(rank -> rank.time().elapsed()))),
            figure("Time in MPI", Units.share(run.sum(rank -> rank.time().inMpi()), elapsed)),
            figure("Messages", Units.count(traffic.messages())),
            figure("Bytes in messages", Units.bytes(traffic.bytes())));
    List<Html> sections =
        List.of(
            section("half", "Traffic between ranks", traffic.map()),
            section("half", "Time in MPI against computing", Times.ofRanks(run)),
            section("half", "Costliest call sites", Times.ofSites(run)),
            section("half", "Message sizes", traffic.sizes()),
            section("whole", "Swaps", Choices.swaps(run)),
            section("whole", "Components chosen, and why", Choices.components(run)));
    return Html.of(
            FRAME,
            run.name(),
            resource("page.css"),
            run.name(),
            run.command(),
            trouble(run),
            summary,
            sections,
            resource("page.js"))
        .toString();
  }

  private static Html trouble(Run run) {
    List<Html> lines = new ArrayList<>();
    if (run.status() != 0) {
      lines.add(Html.of("<p><b>The job failed with status %s.</b></p>", run.status()));
      lines.add(
          run.failure().isEmpty()
              ? Html.of("<p>The reason is on its standard error.</p>")
              : Html.of("<pre>%s</pre>", run.failure()));
    }
    RankSet early = new RankSet();
    boolean[] heard = new boolean[run.size()];
    for (RankReport rank : run.ranks()) {
      heard[rank.rank()] = true;
      if (!rank.finalized()) {
        early.add(rank.rank());
      }
    }
    RankSet silent = new RankSet();
    IntStream.range(0, run.size()).filter(rank -> !heard[rank]).forEach(silent::add);
    if (early.size() != 0) {
      lines.add(
          Html.of(
              "<p>The figures of %s stop before Finalize. Those of a rank that was killed may lack"
                  + " its last seconds.</p>",
              early));
    }
    if (silent.size() != 0) {
      lines.add(Html.of("<p>There are no figures of %s.</p>", silent));
    }
    return lines.isEmpty() ? Html.NOTHING : Html.of("<div id=\"trouble\">%s</div>", lines);
  }

  private static Html figure(String name, String value) {
    return Html.of("<div><dt>%s</dt><dd>%s</dd></div>", name, value);
  }

  private static Html section(String width, String title, Html body) {
    return Html.of("<section class=\"%s\"><h2>%s</h2>\n%s</section>\n", width, title, body);
  }

  private static Html resource(String name) throws IOException {
    try (InputStream in = requireNonNull(Page.class.getResourceAsStream(name), name)) {
      return Html.trusted(new String(in.readAllBytes(), UTF_8));
    }
  }
}
