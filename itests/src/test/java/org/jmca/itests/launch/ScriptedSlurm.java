package org.jmca.itests.launch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Phaser;
import java.util.stream.Stream;
import org.jmca.itests.harness.Launch;
import org.jmca.itests.harness.Running;

/**
 * A PMI-1 server that ends a step as recent releases of Slurm do: it answers an abort with SIGTERM
 * to every task, and lets them take their time. Its tasks use the port mode.
 */
final class ScriptedSlurm implements AutoCloseable {
  private final ServerSocket listener = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
  private final Map<String, String> values = new ConcurrentHashMap<>();
  private final List<Running> tasks = new CopyOnWriteArrayList<>();
  private final Phaser barrier;

  ScriptedSlurm(List<Launch> commands) throws IOException {
    barrier = new Phaser(commands.size());
    for (Launch command : commands) {
      command.env("PMI_PORT", "127.0.0.1:" + listener.getLocalPort()).env("PMI_ID", tasks.size());
      tasks.add(command.start());
      Thread.ofVirtual().start(this::serve);
    }
  }

  List<Running> tasks() {
    return tasks;
  }

  @Override
  public void close() throws IOException {
    tasks.forEach(Running::close);
    listener.close();
  }

  private void serve() {
    try (Socket task = listener.accept()) {
      BufferedReader in = new BufferedReader(new InputStreamReader(task.getInputStream(), UTF_8));
      for (String line = in.readLine(); line != null; line = in.readLine()) {
        Map<String, String> request =
            Stream.of(line.split(" "))
                .map(field -> field.split("=", 2))
                .collect(toMap(field -> field[0], field -> field[1]));
        if (request.get("cmd").equals("abort")) {
          tasks.forEach(each -> each.process().destroy());
        } else {
          task.getOutputStream().write(("cmd=" + answer(request) + "\n").getBytes(UTF_8));
        }
      }
    } catch (IOException _) {
      // The task has ended.
    }
  }

  private String answer(Map<String, String> request) {
    return switch (request.get("cmd")) {
      case "initack" ->
          "initack\ncmd=set size=%d\ncmd=set rank=%s\ncmd=set debug=0"
              .formatted(barrier.getRegisteredParties(), request.get("pmiid"));
      case "init" -> "response_to_init rc=0";
      case "get_my_kvsname" -> "my_kvsname kvsname=1.0";
      case "get_appnum" -> "appnum appnum=-1";
      case "get_universe_size" -> "universe_size size=-1";
      case "put" -> {
        values.put(request.get("key"), request.get("value"));
        yield "put_result rc=0";
      }
      case "get" -> "get_result " + found("value", request.get("key"), "rc=1");
      case "publish_name" -> {
        values.put(request.get("service"), request.get("port"));
        yield "publish_result info=ok";
      }
      case "lookup_name" -> "lookup_result " + found("port", request.get("service"), "info=fail");
      case "barrier_in" -> {
        barrier.arriveAndAwaitAdvance();
        yield "barrier_out";
      }
      default -> throw new IllegalArgumentException(request.toString());
    };
  }

  private String found(String field, String key, String otherwise) {
    return values.containsKey(key) ? field + "=" + values.get(key) : otherwise;
  }
}
