# One hospital's overlay. Copy this folder, and add the certificate of its own CA as ca.pem.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: frontdesk

resources:
  - ../kubernetes

images:
  - name: frontdesk
    newName: images.hospital.example/frontdesk
    newTag: 0.1.0

generatorOptions:
  labels: {app.kubernetes.io/component: setup}

configMapGenerator:
  - name: frontdesk-settings
    envs: [settings.env]
  - name: frontdesk-config
    files: [frontdesk.toml, ca.pem]
