apiVersion: v1
kind: Service
metadata:
  name: gateway
spec:
  selector: {app.kubernetes.io/name: gateway}
  ports:
    - {name: http, port: 80, targetPort: http}
---
# The read-only MCP server, which only a FastGPT app needs to reach.
apiVersion: v1
kind: Service
metadata:
  name: registration-agent
spec:
  selector: {app.kubernetes.io/name: registration-agent}
  ports:
    - {name: http, port: 80, targetPort: http}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: gateway
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/name: gateway}
