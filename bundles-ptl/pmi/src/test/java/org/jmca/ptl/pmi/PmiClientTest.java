package org.jmca.ptl.pmi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.EOFException;
import java.io.IOException;
import java.net.ProtocolException;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import org.jmca.spi.ptl.PtlModule;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class PmiClientTest {
  private static final String REPLY = "cmd=get_result rc=0 msg=success value=vAQID\n";

  private final Map<String, String> values = new HashMap<>();
  private final Random random = new Random(5);
  private ScriptedWire wire;
  private PmiClient launcher;

  @AfterEach
  void stop() {
    if (launcher != null) {
      launcher.stop();
    }
  }

  @Test
  void valuesOfAnyLengthFitTheLimitsOfSlurmAndHydra() throws IOException {
    Store store = new Store(serve(this::asStrictStore), "n".repeat(255));
    for (int length : new int[] {0, 1, 478, 479, 480, 5000, PtlModule.MAX_VALUE_LENGTH}) {
      byte[] value = new byte[length];
      random.nextBytes(value);
      String key = "%048d".formatted(length);
      store.put(Integer.MAX_VALUE, key, value);
      assertThat(store.get(Integer.MAX_VALUE, key)).isEqualTo(value);
      assertThat(store.get(0, key)).isNull();
    }
  }

  @Test
  void aGetPassesABarrierThatIsWaiting() throws IOException {
    serve(request -> request.startsWith("cmd=get") ? REPLY : "").enterBarrier();
    assertThat(new Store(launcher, "job").get(0, "key")).containsExactly(1, 2, 3);
    assertThat(launcher.awaitBarrier(0)).isFalse();
    wire.say("cmd=barrier_out\n");
    assertThat(launcher.awaitBarrier(60)).isTrue();
  }

  @Test
  void aSuccessorReadsTheRestOfALine() throws IOException {
    ScriptedWire cut = new ScriptedWire(_ -> "").say("size=4 tag=x cmd=uni");
    ReplyReader first = new ReplyReader(new byte[0]);
    assertThat(first.read(cut, 0)).isNull();
    Reply reply = new ReplyReader(first.unread()).read(cut.say("verse_size\r\n"), 0);
    assertThat(reply.require("universe_size").granted().number("size")).isEqualTo(4);
  }

  @Test
  void aLineOverTheLimitIsALostLauncher() throws Exception {
    CompletableFuture<String> lost = new CompletableFuture<>();
    serve(_ -> "x".repeat(ReplyReader.MAX_LINE_BYTES + 1)).onLoss(lost::complete);
    assertThatThrownBy(() -> launcher.ask("get_appnum", "appnum")).hasMessageContaining("4096");
    assertThat(lost.get()).contains("the launcher is gone");
  }

  @Test
  void aValueWithNoEndIsRefused() {
    Store store = new Store(serve(_ -> "cmd=get_result value=AAAA.\n"), "job");
    assertThatThrownBy(() -> store.get(0, "key")).hasMessageContaining("over 65536 bytes");
  }

  @Test
  void damagedCutAndRandomRepliesAreRefusedWithNoOtherException() throws IOException {
    int refused = 0;
    for (int round = 0; round < 1500; round++) {
      StringBuilder text = new StringBuilder(REPLY);
      for (int damage = 1 << random.nextInt(8); damage > 0; damage--) {
        char junk = random.nextBoolean() ? (char) random.nextInt(256) : "= .\n".charAt(round % 4);
        text.setCharAt(random.nextInt(text.length()), junk);
      }
      text.setLength(round % 5 == 0 ? random.nextInt(text.length()) : text.length());
      ScriptedWire damaged = new ScriptedWire(_ -> "").say(text.toString()).hangUp();
      launcher = new PmiClient(damaged, new byte[0]).start();
      try {
        new Store(launcher, "job").get(0, "key");
      } catch (IOException e) {
        assertThat(e.getCause() == null ? e : e.getCause())
            .isInstanceOfAny(ProtocolException.class, EOFException.class);
        refused++;
      }
      launcher.stop();
    }
    assertThat(refused).isBetween(750, 1499);
  }

  private PmiClient serve(UnaryOperator<String> answer) {
    wire = new ScriptedWire(answer);
    launcher = new PmiClient(wire, new byte[0]).start();
    return launcher;
  }

  private String asStrictStore(String request) {
    assertThat(request).hasSizeLessThanOrEqualTo(1024).matches("(\\w+=[\\w.-]+[ \n])+");
    String[] fields = request.strip().split(" ");
    assertThat(fields[2]).hasSizeLessThanOrEqualTo("key=".length() + 63);
    if (fields[0].equals("cmd=put")) {
      assertThat(values.put(fields[2], fields[3])).isNull();
      return "cmd=put_result rc=0\n";
    }
    String value = values.get(fields[2]);
    return "cmd=get_result " + (value == null ? "rc=-1 value=unknown" : value) + "\n";
  }
}
