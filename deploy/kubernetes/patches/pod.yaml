# What every pod shares, the migration's included.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: any
spec:
  template:
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: frontdesk
          image: frontdesk
          envFrom:
            - configMapRef: {name: frontdesk-settings}
          env:
            - name: FRONTDESK_REDIS_URL
              valueFrom: {secretKeyRef: {name: frontdesk, key: FRONTDESK_REDIS_URL}}
            - name: FRONTDESK_KAFKA_PASSWORD
              valueFrom: {secretKeyRef: {name: frontdesk, key: FRONTDESK_KAFKA_PASSWORD, optional: true}}
          resources:
            requests: {cpu: 100m, memory: 192Mi}
            limits: {memory: 512Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: config, mountPath: /etc/frontdesk, readOnly: true}
      volumes:
        - name: config
          configMap: {name: frontdesk-config}
