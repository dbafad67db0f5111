import java.util.Arrays;
import mpi.*;

/** Waits, tests, persistent requests and Cancel. */
final class Requests {
  private final Trial t;
  private final Intracomm world;

  Requests(Trial trial) {
    t = trial;
    world = trial.world;
  }

  void run() {
    for (int form = 0; form < 8; form++) {
      several(form % 4);
      persistent(form % 3);
    }
    all();
    cancelledSend();
  }

  /** Messages arrive one by one, in a random order. */
  private void several(int form) {
    int number = 2 + t.upTo(3);
    int[] in = new int[number];
    Request[] receives = new Request[number + 1];
    for (int i = 0; i < number; i++) {
      receives[i] = world.Irecv(in, i, 1, MPI.INT, t.previous, i);
    }
    receives[number] = MPI.REQUEST_NULL;
    t.see("none yet", Request.Testany(receives), Request.Testsome(receives), receives[0].Test());
    int first = t.upTo(number);
    for (int i = 0; i < number; i++) {
      world.Barrier();
      world.Ssend(t.data(t.ints, 1), 0, 1, MPI.INT, t.next, (first + i) % number);
      Status[] ended;
      do {
        ended =
            switch (form) {
              case 0 -> new Status[] {Request.Waitany(receives)};
              case 1 -> new Status[] {Request.Testany(receives)};
              case 2 -> Request.Waitsome(receives);
              default -> Request.Testsome(receives);
            };
        Thread.yield();
      } while (ended.length == 0 || ended[0] == null);
      t.see("form " + form, ended.length, ended[0], ended[0].index, in);
      t.see("null", Arrays.stream(receives).map(Request::Is_null).toList());
    }
    t.see("none active", Request.Testany(receives), Request.Testsome(receives));
    t.see("spent", receives[0].Wait(), receives[0].Test() == MPI.EMPTY_STATUS);
    t.see("all spent", Request.Testall(receives).length, Request.Waitsome(new Request[0]));
  }

  private void persistent(int mode) {
    Trial.Kind kind = t.kind();
    Datatype type = kind.type();
    int count = t.count(kind);
    Object out = t.data(kind, count + 1);
    Object in = t.data(kind, count + 2);
    Prequest receive = world.Recv_init(in, 2, count, type, t.previous, 8);
    Prequest send =
        switch (mode) {
          case 0 -> world.Send_init(out, 1, count, type, t.next, 8);
          case 1 -> world.Ssend_init(out, 1, count, type, t.next, 8);
          default -> world.Rsend_init(out, 1, count, type, t.next, 8);
        };
    Prequest toNobody = world.Send_init(out, 1, count, type, -1, 8);
    t.see("unstarted", receive.Is_null(), toNobody.Is_null(), send.Test());
    for (int round = 0; round < 2; round++) {
      Prequest.Startall(new Prequest[] {null, receive});
      world.Barrier();
      send.Start();
      System.arraycopy(t.data(kind, count), 0, out, 1, count);
      t.see("started", receive.Is_null(), receive.Wait(), in, receive.Is_null());
      if (round == 1 || mode == 1) {
        send.Wait();
      }
    }
  }

  private void all() {
    long[] in = new long[2];
    Request[] requests = {
      world.Irecv(in, 0, 2, MPI.LONG, MPI.ANY_SOURCE, 9),
      null,
      world.Isend(new long[] {t.rank}, 0, 1, MPI.LONG, t.next, 9)
    };
    Status[] statuses = Request.Waitall(requests);
    t.see("Waitall", statuses[0], statuses[1], statuses[2].source, statuses[2].tag, in);
  }

  private void cancelledSend() {
    int[] data = (int[]) t.data(t.ints, 50_000);
    Request sent = world.Issend(data, 0, data.length, MPI.INT, t.next, 10);
    sent.Cancel();
    t.see("cancelled", sent.Is_null());
    world.Barrier();
    world.Probe(t.previous, 10);
    Request receive = world.Irecv(data, 0, data.length, MPI.INT, t.previous, 10);
    t.see("still sent", sent.Wait().Test_cancelled());
    receive.Cancel();
    Status status = receive.Wait();
    t.see("matched already", status, status.Test_cancelled(), data);
  }
}
