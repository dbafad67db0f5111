package org.jmca.itests.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.security.auth.module.UnixSystem;
import java.io.IOException;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jmca.itests.harness.Launch;
import org.jmca.itests.harness.Needs;

/** Headless Chromium, with a page in a frame and a script beside it that acts as the reader. */
final class Browser {
  private static final String READER =
      """
      <!DOCTYPE html><meta charset="utf-8"><pre id="answers"></pre>
      <script>
      function read(view) {
        const page = view.document;
        const all = selector => [...page.querySelectorAll(selector)];
        const text = selector => all(selector).map(found => found.textContent).join(' | ');
        const map = page.getElementById('map');
        const choose = (id, label) => {
          const list = page.getElementById(id);
          list.selectedIndex = [...list.options].findIndex(option => option.text === label);
          list.dispatchEvent(new view.Event('change'));
          return label;
        };
        const point = (from, to) => {
          const box = map.getBoundingClientRect();
          map.dispatchEvent(new view.PointerEvent('pointermove', {
            clientX: box.left + box.width * (to + 0.5) / map.width,
            clientY: box.top + box.height * (from + 0.5) / map.height}));
          return text('#readout');
        };
        const painted = () => map.getContext('2d').getImageData(0, 0, map.width, map.height).data
            .filter((alpha, i) => i %% 4 === 3 && alpha > 0).length;
        document.getElementById('answers').textContent =
            [%s].map(answer => encodeURIComponent(answer)).join(' ');
      }
      </script>
      <iframe src="%s" width="1280" height="900" onload="read(this.contentWindow)"></iframe>
      """;

  private Browser() {}

  /** The values of script expressions, which may use the reader's functions. */
  static List<String> ask(Path page, String... expressions) throws IOException {
    Path home = Files.createTempDirectory(page.getParent(), "browser");
    Path reader = home.resolve("reader.html");
    Files.writeString(reader, READER.formatted(String.join(",\n", expressions), page.toUri()));
    Launch chromium =
        Launch.command(Needs.program("chromium"), "--headless", "--disable-gpu", "--disable-quic")
            .args("--no-first-run", "--disable-background-networking", "--disable-sync")
            .args("--disable-component-update", "--host-resolver-rules=MAP * ~NOTFOUND")
            .args("--allow-file-access-from-files", "--user-data-dir=" + home.resolve("profile"))
            .env("HOME", home)
            .limit(Duration.ofMinutes(2));
    if (new UnixSystem().getUid() == 0) {
      chromium = chromium.args("--no-sandbox");
    }
    String dom = chromium.args("--dump-dom", reader.toUri()).run().assertStatus(0).out();
    Matcher answers = Pattern.compile("<pre id=\"answers\">([^<]+)</pre>").matcher(dom);
    assertThat(answers.find()).as("the reader's script ran to its end in %s", dom).isTrue();
    return List.of(answers.group(1).split(" ", -1)).stream()
        .map(answer -> URLDecoder.decode(answer, UTF_8))
        .toList();
  }
}
