import java.net.*;
import javax.management.ObjectName;
import javax.management.remote.*;

/** Prints a free port, or asks the server at the given one who it is. */
public class Monitor {
    public static void main(String[] args) throws Exception {
        if (args.length == 0) {
            try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
                System.out.println(socket.getLocalPort());
            }
            return;
        }
        JMXServiceURL url = new JMXServiceURL("service:jmx:rmi:///jndi/rmi://127.0.0.1:" + args[0] + "/jmxrmi");
        try (JMXConnector connector = JMXConnectorFactory.connect(url)) {
            Object pid = connector.getMBeanServerConnection().getAttribute(new ObjectName("java.lang:type=Runtime"), "Pid");
            System.out.println("serves this process: " + pid.equals(ProcessHandle.current().pid()));
        }
    }
}
